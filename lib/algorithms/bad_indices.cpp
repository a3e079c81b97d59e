#include "algorithms/bad_indices.hpp"

#include <algorithm>

namespace simgpu::algorithms {

constexpr std::size_t status_words = 5;

BadIndices::BadIndices(const Device& own)
    : device_(own), reader_(own.make_queue()), registered_(detail::Access::state(own)->late_errors) {
  registered_ = this;
}

BadIndices::~BadIndices() { registered_ = nullptr; }

void BadIndices::watch(const Queue& queue, const std::string& what,
                       const std::function<void(Argument, std::uint32_t)>& launch) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t id = queue.info(info::id);
  auto status =
      std::ranges::find_if(statuses_, [&](const Status& each) { return each.written && each.queue_id == id; });
  if (status == statuses_.end()) {
    status = std::ranges::find_if(statuses_, [](const Status& each) { return !each.written; });
    if (status == statuses_.end())
      status = statuses_.insert(status, {Buffer<std::int64_t>::uninitialized(device_, status_words)});
    status->words.fill(queue, 0);
  }
  const auto number = std::ranges::find(calls_, what) - calls_.begin();
  if (number == std::ssize(calls_)) calls_.push_back(what);
  launch(Argument(status->words), static_cast<std::uint32_t>(number + 1));
  status->queue_id = id;
  status->written = queue.record();
}

void BadIndices::raise() {
  const std::scoped_lock lock(mutex_);
  if (is_reading_) return;
  for (Status& status : statuses_) {
    if (!status.written || !status.written->done()) continue;
    status.written.reset();
    std::array<std::int64_t, status_words> words{};
    {
      is_reading_ = true;
      const std::shared_ptr<void> reset(nullptr, [this](void* /*unused*/) { is_reading_ = false; });
      status.words.load(reader_, words).wait();
    }
    const auto [call, position, index, least, most] = words;
    if (call == 0) continue;
    fail(Errc::invalid_argument, "{}[{}] is {}, and must be from {} to {}", calls_.at(call - 1), position, index, least,
         most);
  }
}

}  // namespace simgpu::algorithms
