#pragma once

#include <algorithm>
#include <vector>

#include "dropin/opencl/entry.hpp"

namespace simgpu::icd {

/// A list of names and values that ends in 0, kept as it was given, since queries return that.
template <class T>
class Properties {
 public:
  Properties() = default;

  /// `first` may be null. `code` is for a name that is not `known` or comes twice.
  Properties(const T* first, std::initializer_list<T> known, cl_int code) {
    if (first == nullptr) return;
    for (; *first != 0; first += 2) {
      if (std::ranges::count(known, *first) == 0 || find(*first) != nullptr)
        refuse(code, "the property {:#x} is not supported, or is given twice", *first);
      list_.insert(list_.end(), first, first + 2);
    }
    list_.push_back(0);
  }

  [[nodiscard]] const std::vector<T>& list() const { return list_; }

  /// Its value, or null.
  [[nodiscard]] const T* find(T name) const {
    for (std::size_t i = 0; i + 1 < list_.size(); i += 2) {
      if (list_[i] == name) return &list_[i + 1];
    }
    return nullptr;
  }

  [[nodiscard]] T value_or(T name, T otherwise) const { return find(name) != nullptr ? *find(name) : otherwise; }

 private:
  std::vector<T> list_;
};

}  // namespace simgpu::icd
