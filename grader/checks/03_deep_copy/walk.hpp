// Follows a factor's pointers through the worker's memory, trusting none of them.
#pragma once

#include <map>
#include <optional>

#include "factors.hpp"

namespace warplab {

class FactorWalk {
 public:
  // Every pointer must lead into one of `allowed`. Those into `host` are called host pointers.
  FactorWalk(Device& device, const std::vector<Region>& allowed, std::vector<Region> host);

  // Throws CaseFailure unless the factor at `address` equals `wanted`, padding aside.
  void expect_factor(Address address, const FactorValue& wanted, const std::string& name);

  // Of the last factor, whole even where it was wrong.
  const PointerGraph& graph() const { return graph_; }

 private:
  template <class T>
  struct Array {
    std::vector<T> elements;  // empty when the pointer is bad
    int node;
    std::string path;
  };

  template <class T, class Parent>
  Array<T> follow(const T* pointer, std::size_t count, const char* type, const Parent& parent,
                  const std::string& field);
  std::string fetch(const Region& wanted, std::size_t alignment, const std::string& path,
                    std::string& place);
  void compare_matrix(const Array<Factor>& factor, const FactorValue& wanted);
  void compare_keys(const Array<Factor>& factor, const FactorValue& wanted);
  template <class T>
  void compare(const std::string& path, const std::vector<T>& got, const std::vector<T>& wanted);
  void fail(Topic topic, const std::string& message);

  Device& device_;
  std::map<Address, std::uint64_t> allowed_;
  std::vector<Region> host_;
  std::map<Address, std::string> contents_;  // of each region that has been entered
  PointerGraph graph_;
  std::optional<CaseFailure> first_failure_;
};

}  // namespace warplab
