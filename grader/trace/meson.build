trace_dep = declare_dependency(include_directories: grader_include)
