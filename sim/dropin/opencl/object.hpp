/// Handles and reference counts. Everything here is used under the driver's lock.
#pragma once

#include <bit>
#include <memory>
#include <ranges>
#include <string>
#include <vector>

#include "dropin/opencl/callbacks.hpp"
#include "dropin/opencl/entry.hpp"

namespace simgpu::icd {

/// What a handle points to. The loader reads it even if the handle is stale, so it outlives its object.
struct Cell {
  const cl_icd_dispatch* dispatch = dispatch_table();
};

/// It lives while the program has a reference to it or another object needs it. Only the first kind is counted.
class Object : public std::enable_shared_from_this<Object> {
 public:
  Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  /// Null unless the handle is a living object's.
  static Object* behind(const void* handle);
  /// Reports each object that the program still has a reference to.
  static void report_leaks();
  /// From now on no object is destroyed, since what their destructors use may be gone.
  static void begin_exit();

  void retain();
  void release();
  [[nodiscard]] cl_uint references() const { return references_; }

 protected:
  [[nodiscard]] void* cell() const { return std::bit_cast<void*>(handle_); }
  /// Such as "a command queue".
  [[nodiscard]] virtual std::string description() const = 0;
  /// The same, without what tells it from others like it.
  [[nodiscard]] virtual std::string sort() const { return description(); }

 private:
  std::uintptr_t handle_;
  cl_uint references_ = 0;
  std::shared_ptr<Object> self_;
};

/// `invalid` is the code for a handle that is none of `Derived`'s.
template <class Derived, class OwnHandle, cl_int invalid>
struct ObjectOf : Object {
  using Handle = OwnHandle;
  using Notify = void(CL_CALLBACK*)(Handle, void*);

  static std::shared_ptr<Derived> from(Handle handle) {
    auto* object = dynamic_cast<Derived*>(behind(handle));
    require(object != nullptr, invalid, "the handle is null, of another type, or has been released");
    return {object->shared_from_this(), object};
  }

  [[nodiscard]] Handle handle() const { return static_cast<Handle>(cell()); }

  /// Gives the program a reference.
  Handle hand_out() {
    retain();
    return handle();
  }

  static void retain_entry(Handle handle) { from(handle)->retain(); }

  static void release_entry(Handle handle) {
    const auto object = from(handle);
    require(object->references() != 0, invalid, "it has been released more often than it was retained");
    object->release();
  }

  static void add_destructor_entry(Handle handle, Notify notify, void* data) {
    ObjectOf& object = *from(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    object.destructors_.emplace_back(notify, data);
  }

  ~ObjectOf() override {
    for (const auto& [notify, data] : std::views::reverse(destructors_))
      post_callback([notify = notify, data = data, own = handle()] { notify(own, data); });
  }

 private:
  friend Derived;
  ObjectOf() = default;

  std::vector<std::pair<Notify, void*>> destructors_;
};

}  // namespace simgpu::icd
