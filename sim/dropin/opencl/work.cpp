#include "dropin/opencl/work.hpp"

#include "core/poison.hpp"
#include "dropin/opencl/buffer.hpp"

namespace simgpu::icd {
namespace {

void queue_on(backend::Queue& /*stream*/, std::monostate /*nothing*/) {}
void queue_on(backend::Queue& stream, const work::Read& read) { stream.read(read.target, read.source, read.box); }
void queue_on(backend::Queue& stream, const work::Write& write) { stream.write(write.target, write.source, write.box); }
void queue_on(backend::Queue& stream, const work::Copy& copy) { stream.copy(copy.target, copy.source, copy.box); }
void queue_on(backend::Queue& stream, const work::Fill& fill) { stream.fill(fill.target, fill.pattern, {fill.bytes}); }

void queue_on(backend::Queue& stream, const work::Map& map) {
  Mapping& mapping = *map.mapping;
  const backend::Place place = map.buffer->place(mapping.offset, mapping.bytes);
  if (!map.discards) stream.read(map.target, place, {mapping.bytes});
  mapping.mark = simulation().device().mark_mapped(place, mapping.bytes, map.target, mapping.writes);
  if (map.discards && simulation().device().is_checked() && map.target.keeper)
    fill_with_poison({mapping.data, mapping.bytes}, place.offset);
}

void queue_on(backend::Queue& stream, const work::Unmap& unmap) {
  Mapping& mapping = *unmap.mapping;
  mapping.mark.reset();
  if (!mapping.writes) return;
  stream.write(unmap.buffer->place(mapping.offset, mapping.bytes),
               {mapping.data, {}, unmap.buffer->root().staging, false, backend::HostPlace::Use::mapping},
               {mapping.bytes});
}

void queue_on(backend::Queue& stream, const work::Launch& launch) {
  auto arguments = launch.backend_arguments();
  stream.launch({launch.kernel, launch.geometry, arguments, {}});
}

}  // namespace

std::vector<backend::Argument> work::Launch::backend_arguments() const {
  std::vector<backend::Argument> all;
  all.reserve(arguments.size());
  for (const auto& [value, local_bytes, buffer] : arguments) {
    all.push_back(buffer ? backend::Argument{{}, &buffer->memory, buffer->origin, buffer->size}
                         : backend::Argument{.value = value, .local_bytes = local_bytes});
  }
  return all;
}

void queue_work(const Work& work, backend::Queue& stream) {
  std::visit([&](const auto& own) { queue_on(stream, own); }, work);
}

}  // namespace simgpu::icd
