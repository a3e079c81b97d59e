#include "dropin/opencl/work.hpp"

#include <bit>

#include "core/poison.hpp"
#include "dropin/opencl/svm.hpp"

namespace simgpu::icd {
namespace {

void queue_on(backend::Queue& /*stream*/, std::monostate /*nothing*/) {}
void queue_on(backend::Queue& stream, const work::Read& read) { stream.read(read.target, read.source, read.box); }
void queue_on(backend::Queue& stream, const work::Write& write) { stream.write(write.target, write.source, write.box); }
void queue_on(backend::Queue& stream, const work::Copy& copy) { stream.copy(copy.target, copy.source, copy.box); }
void queue_on(backend::Queue& stream, const work::Fill& fill) { stream.fill(fill.target, fill.pattern, fill.box); }

void queue_on(backend::Queue& stream, const work::Map& map) {
  Mapping& mapping = *map.mapping;
  Svm* svm = map.buffer->root().svm.get();
  if (svm != nullptr && svm->is_on_host) return;
  if (svm != nullptr) svm->note_mapped(mapping, true);
  if (!map.discards) stream.read(map.target, mapping.place, mapping.box);
  backend::HostPlace shown = map.target;
  if (svm != nullptr) shown.keeper.reset();  // it has its own guard for when the mapping has ended
  mapping.mark = simulation().device().mark_mapped(mapping.place, mapping.box, shown, mapping.writes);
  if (!map.discards || !simulation().device().is_checked() || !map.target.keeper) return;
  for_each_row(mapping.box, [&](std::size_t y, std::size_t z) {
    const std::size_t row = mapping.place.pitches.at(y, z);
    fill_with_poison({mapping.data + row, mapping.box.row_bytes}, mapping.place.offset + row);
  });
}

void queue_on(backend::Queue& stream, const work::Unmap& unmap) {
  Mapping& mapping = *unmap.mapping;
  const Buffer& root = unmap.buffer->root();
  if (root.svm && root.svm->is_on_host) return;
  mapping.mark.reset();
  if (mapping.writes)
    stream.write(mapping.place,
                 {mapping.data, mapping.place.pitches, root.staging, false, backend::HostPlace::Use::mapping},
                 mapping.box);
  if (root.svm) root.svm->note_mapped(mapping, false);
}

void queue_on(backend::Queue& stream, const work::Relay& relay) {
  queue_on(stream, relay.write);
  queue_on(stream, relay.read);
}

void queue_on(backend::Queue& stream, const work::Free& free) {
  for (const auto& buffer : free.all) free_svm(*buffer, stream);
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
    all.push_back(buffer ? backend::Argument{value, &buffer->memory, buffer->origin, buffer->size}
                         : backend::Argument{.value = value, .local_bytes = local_bytes});
  }
  return all;
}

Work transfer_work(bool reads, const backend::Place& place, const backend::HostPlace& host, const backend::Box& box) {
  if (const auto shared = svm_place(host.data, host.pitches, box);
      shared && !svm_around(host.data)->svm->shows(host.data))
    return reads ? copy_work(*shared, place, box) : copy_work(place, *shared, box);
  return reads ? Work(work::Read{host, place, box}) : work::Write{place, host, box};
}

Work copy_work(const backend::Place& target, const backend::Place& source, const backend::Box& box) {
  require(!backend::overlap(target, source, box), CL_MEM_COPY_OVERLAP, "the source and the target overlap");
  return work::Copy{target, source, box};
}

std::vector<std::byte> checked_pattern(const void* pattern, std::size_t pattern_bytes, std::size_t offset,
                                       std::size_t bytes) {
  require(pattern != nullptr && std::has_single_bit(pattern_bytes) && pattern_bytes <= sizeof(cl_long16),
          CL_INVALID_VALUE, "the pattern must have 1, 2, 4, 8, 16, 32, 64 or 128 bytes");
  require(offset % pattern_bytes == 0 && bytes % pattern_bytes == 0, CL_INVALID_VALUE,
          "the offset and the size must be multiples of the pattern's size");
  const auto* first = static_cast<const std::byte*>(pattern);
  return {first, first + pattern_bytes};
}

void check_migration_flags(std::uint64_t flags) {
  constexpr cl_mem_migration_flags known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  if ((flags & ~known) != 0) refuse(CL_INVALID_VALUE, "{:#x} are no flags of a migration", flags);
}

void queue_work(const Work& work, backend::Queue& stream) {
  std::visit([&](const auto& own) { queue_on(stream, own); }, work);
}

}  // namespace simgpu::icd
