#pragma once

#include <list>
#include <mutex>
#include <optional>

#include <functional>
#include "core/state.hpp"

namespace simgpu::algorithms {

/// Hardware has no findings, so there a kernel notes an index that is wrong, and a later wait throws it.
///
/// A status has five words: the call's number, or 0 if all is well; the index's position; the index; and the least and
/// the greatest that it could have been.
class BadIndices : public detail::LateErrors {
 public:
  explicit BadIndices(const Device& own);
  BadIndices(const BadIndices&) = delete;
  BadIndices& operator=(const BadIndices&) = delete;
  ~BadIndices() override;

  /// `launch` takes indices.cl's two arguments, and queues a kernel. `what` is such as "gather (a.cpp:3): indices".
  void watch(const Queue& queue, const std::string& what, const std::function<void(Argument, std::uint32_t)>& launch);
  void raise() override;

 private:
  struct Status {
    Buffer<std::int64_t> words;
    std::uint64_t queue_id = 0;
    std::optional<Event> written{};  ///< Without one, it is free for any queue.
  };

  Device device_;
  Queue reader_;
  decltype(detail::DeviceState::late_errors)& registered_;
  std::recursive_mutex mutex_;
  std::list<Status> statuses_;
  std::vector<std::string> calls_;  // from number 1 on
  bool is_reading_ = false;
};

}  // namespace simgpu::algorithms
