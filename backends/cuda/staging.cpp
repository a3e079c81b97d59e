#include "cuda/staging.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <future>
#include <thread>

namespace simgpu::cuda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{2} << 20;
/// Below this, starting threads costs more than it saves.
constexpr std::size_t least_staged_bytes = 8 * chunk_bytes;
constexpr std::size_t most_threads = 8;
constexpr unsigned event_without_timing = 2;

bool is_known_to_the_driver(const void* host) {
  constexpr int memory_type = 2;
  unsigned type = 0;
  return driver().pointer_attribute.status(&type, memory_type, std::bit_cast<Pointer>(host)) == success && type != 0;
}

}  // namespace

Staging::~Staging() {
  const InContext current(context_);
  for (const Slot& slot : slots_) {
    driver().synchronize_event.attempt(slot.copied);
    driver().destroy_event.attempt(slot.copied);
    driver().free_pinned.attempt(slot.chunk);
  }
}

void Staging::add_slots(std::size_t wanted) {
  while (slots_.size() < wanted) {
    Slot slot;
    if (driver().allocate_pinned.status(&slot.chunk, chunk_bytes) != success) return;
    if (driver().create_event.status(&slot.copied, event_without_timing) != success) {
      driver().free_pinned.attempt(slot.chunk);
      return;
    }
    slots_.push_back(slot);
  }
}

bool Staging::in_chunks(const void* host, std::size_t bytes, const Move& move) {
  if (bytes < least_staged_bytes || is_known_to_the_driver(host)) return false;
  // Waiting for the slots would tie this queue to another's work.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return false;
  add_slots(std::min<std::size_t>(most_threads, std::thread::hardware_concurrency()));
  if (slots_.size() < 2) return false;

  std::atomic<std::size_t> next = 0;
  const auto work = [&](const Slot& slot) {
    const InContext current(context_);
    for (std::size_t offset = next.fetch_add(chunk_bytes); offset < bytes; offset = next.fetch_add(chunk_bytes)) {
      move(slot, offset, std::min(chunk_bytes, bytes - offset));
    }
  };
  std::vector<std::future<void>> helpers;
  helpers.reserve(slots_.size());
  for (const Slot& slot : std::span(slots_).subspan(1)) helpers.push_back(std::async(work, slot));
  work(slots_.front());
  for (auto& helper : helpers) helper.get();
  return true;
}

void Staging::upload(Pointer target, std::span<const std::byte> source, Stream stream) {
  const bool staged =
      in_chunks(source.data(), source.size(), [&](const Slot& slot, std::size_t offset, std::size_t bytes) {
        std::memcpy(slot.chunk, &source[offset], bytes);
        driver().upload(target + offset, slot.chunk, bytes, stream);
        driver().record_event(slot.copied, stream);
        driver().synchronize_event(slot.copied);
      });
  if (!staged) driver().upload(target, source.data(), source.size(), stream);
}

void Staging::download(std::span<std::byte> target, Pointer source, Stream stream) {
  const bool staged =
      in_chunks(target.data(), target.size(), [&](const Slot& slot, std::size_t offset, std::size_t bytes) {
        driver().download(slot.chunk, source + offset, bytes, stream);
        driver().record_event(slot.copied, stream);
        driver().synchronize_event(slot.copied);
        std::memcpy(&target[offset], slot.chunk, bytes);
      });
  if (!staged) driver().download(target.data(), source, target.size(), stream);
}

}  // namespace simgpu::cuda
