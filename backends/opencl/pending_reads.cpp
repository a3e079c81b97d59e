#include "opencl/pending_reads.hpp"

#include <functional>
#include <vector>

namespace simgpu::opencl {

void PendingReads::add(std::span<const std::byte> target, std::shared_ptr<_cl_event> event) {
  const auto has_ended = [](const Read& read) {
    return query<cl_int>(cl().GetEventInfo, read.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
  };
  const std::scoped_lock lock(mutex_);
  while (!reads_.empty() && has_ended(reads_.front())) reads_.pop_front();
  reads_.push_back({target, std::move(event)});
}

void PendingReads::settle(std::span<const std::byte> source) {
  std::vector<Read> awaited;
  {
    const std::scoped_lock lock(mutex_);
    for (const Read& read : reads_) {
      if (std::less()(read.target.data(), source.data() + source.size()) &&
          std::less()(source.data(), read.target.data() + read.target.size())) {
        awaited.push_back(read);
      }
    }
  }
  for (const Read& read : awaited) wait_until_ended(read.event.get());
}

}  // namespace simgpu::opencl
