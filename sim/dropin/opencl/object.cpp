#include "dropin/opencl/object.hpp"

#include "dropin/common/handle_table.hpp"

namespace simgpu::icd {
namespace {

struct Registry {
  dropin::HandleTable<Object*, Cell> objects;
  bool is_exiting = false;
};

Registry& registry() {
  static auto& all = *new Registry;
  return all;
}

}  // namespace

Object::Object() : handle_(registry().objects.add(this)) {}

Object::~Object() { registry().objects.erase(handle_); }

Object* Object::behind(const void* handle) {
  Object** found = registry().objects.find(std::bit_cast<std::uintptr_t>(handle));
  return found != nullptr ? *found : nullptr;
}

void Object::report_leaks() {
  for (const std::uintptr_t handle : registry().objects.handles()) {
    const Object& object = **registry().objects.find(handle);
    if (object.references_ == 0) continue;
    simulation().report({.kind = Finding::Kind::leak,
                         .message = object.description() + " was never released",
                         .subject = object.sort()});
  }
}

void Object::begin_exit() { registry().is_exiting = true; }

void Object::retain() {
  ++references_;
  self_ = shared_from_this();
}

void Object::release() {
  if (--references_ == 0 && !registry().is_exiting) self_.reset();
}

}  // namespace simgpu::icd
