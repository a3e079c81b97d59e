#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "dropin/opencl/entry.hpp"
#include "queries/answers.hpp"

namespace simgpu::icd {

/// The last three parameters of every info query.
struct Reply {
  std::size_t room;
  void* target;
  std::size_t* length;

  /// Tells the size and checks the room, but writes no answer.
  void measure(std::size_t size) const {
    if (target != nullptr && room < size)
      refuse(CL_INVALID_VALUE, "the answer has {} bytes, and there is room for {}", size, room);
    if (length != nullptr) *length = size;
  }

  template <class T>
  void list(std::span<const T> values) const {
    measure(values.size_bytes());
    if (target != nullptr && !values.empty())
      std::memcpy(target, static_cast<const void*>(values.data()), values.size_bytes());
  }

  /// The type is always spelled, since it is the specification's and not the value's.
  template <class T>
  void value(std::type_identity_t<T> answer) const {
    list<T>({&answer, 1});
  }

  void text(const std::string& answer) const { list<char>({answer.c_str(), answer.size() + 1}); }

  void give(const sim::Answer& answer, cl_uint name) const {
    if (!answer) unknown(name);
    list<std::byte>(*answer);
  }

  [[noreturn]] static void unknown(cl_uint name) { refuse(CL_INVALID_VALUE, "{:#x} is none of its queries", name); }
};

}  // namespace simgpu::icd
