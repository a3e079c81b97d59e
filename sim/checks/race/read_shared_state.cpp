#include "checks/race/read_shared_state.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t most_words = 1 << 24;
constexpr std::size_t words_of_a_cell = 32;

}  // namespace

ReadSharedState::Lists* ReadSharedState::find(const ShadowCell* cell) {
  const auto found = cells_.find(cell);
  return found != cells_.end() ? &found->second : nullptr;
}

ReadSharedState::Lists* ReadSharedState::make(const ShadowCell* cell) {
  if (words_ >= most_words) return nullptr;
  erase(cell);  // its memory may have served another allocation
  words_ += words_of_a_cell;
  return &cells_[cell];
}

void ReadSharedState::append(std::vector<ShadowCell>& list, ShadowCell access) {
  if (words_ >= most_words) keep_newest(list, list.size() / 2);
  list.push_back(access);
  ++words_;
}

void ReadSharedState::keep_newest(std::vector<ShadowCell>& list, std::size_t count) {
  if (list.size() <= count) return;
  words_ -= list.size() - count;
  list.erase(list.begin(), list.end() - static_cast<std::ptrdiff_t>(count));
}

void ReadSharedState::erase(const ShadowCell* cell) {
  const auto gone = cells_.extract(cell);
  if (gone.empty()) return;
  words_ -= words_of_a_cell;
  for (const auto& list : gone.mapped()) words_ -= list.size();
}

void ReadSharedState::clear() {
  if (!cells_.empty()) cells_.clear();
  words_ = 0;
}

}  // namespace simgpu::sim
