#include "dropin/opencl/object.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace simgpu::icd {
namespace {

/// A stale handle is refused until this many more objects have gone.
constexpr std::size_t quarantine_length = 1 << 16;

struct Registry {
  std::unordered_map<const void*, Object*> objects;
  std::deque<Cell> cells;
  std::deque<Cell*> quarantine;
  std::uint64_t made = 0;
  bool is_exiting = false;
};

Registry& registry() {
  static auto& all = *new Registry;
  return all;
}

Cell* take_cell() {
  Registry& all = registry();
  if (all.quarantine.size() <= quarantine_length) return &all.cells.emplace_back();
  Cell* cell = all.quarantine.front();
  all.quarantine.pop_front();
  return cell;
}

}  // namespace

Object::Object() : cell_(take_cell()), number_(++registry().made) { registry().objects.emplace(cell_, this); }

Object::~Object() {
  registry().objects.erase(cell_);
  registry().quarantine.push_back(cell_);
}

Object* Object::behind(const void* handle) {
  const auto found = registry().objects.find(handle);
  return found != registry().objects.end() ? found->second : nullptr;
}

void Object::report_leaks() {
  std::vector<const Object*> left;
  for (const auto& [handle, object] : registry().objects) {
    if (object->references_ != 0) left.push_back(object);
  }
  std::ranges::sort(left, {}, &Object::number_);
  for (const Object* object : left)
    simulation().report({.kind = Finding::Kind::leak, .message = object->description() + " was never released"});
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
