estimate_library = static_library('estimate', 'cost_model.cpp', include_directories: grader_include)
estimate_dep = declare_dependency(link_with: estimate_library)
