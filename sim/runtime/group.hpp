#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "memory/pages.hpp"
#include "checks/race/race_shadow.hpp"
#include "abi/abi.hpp"
#include "abi/image.hpp"
#include "runtime/warp.hpp"

namespace simgpu::sim {

/// The memory of one resident group, and which of its work-items may run. It serves one group after another.
class Group {
 public:
  enum class Status : std::uint8_t { running, polling, finished, deadlocked };

  /// `turns` lists every work-item, in the order in which they take turns.
  Group(const KernelImage& image, std::span<const ItemIndex> turns, std::size_t local_bytes, bool with_shadows);

  void start();
  /// Finds who runs next, after each of `runnable()` has ended or begun to wait.
  Status advance(SyncListener& listener);

  [[nodiscard]] std::span<const ItemIndex> runnable() const { return runnable_; }
  [[nodiscard]] std::span<std::uint32_t> states() { return states_; }
  [[nodiscard]] Mailbox* mailboxes() { return mailboxes_.data(); }
  [[nodiscard]] std::byte* frames() const { return frames_.data(); }
  [[nodiscard]] std::byte* local_memory() const { return local_.data(); }
  [[nodiscard]] std::byte* private_memory() const { return private_.data(); }
  /// How far each one's shadow is from it.
  [[nodiscard]] std::size_t local_shadow_offset() const { return local_.size() / 2; }
  [[nodiscard]] std::size_t private_shadow_offset() const { return private_.size() / 2; }

  GroupOrder order;
  std::vector<RaceShadow> race_shadows;  ///< Of each of the image's variables, if it is local.

 private:
  [[nodiscard]] std::uint32_t operation_of(std::size_t item) const;
  bool release_warps(SyncListener& listener);
  bool release_named_barriers(SyncListener& listener);
  bool release_barrier(SyncListener& listener);

  const KernelImage& image_;
  std::span<const ItemIndex> order_;
  bool with_shadows_;
  Pages local_, private_, frames_;
  std::vector<std::uint32_t> states_;
  std::vector<Mailbox> mailboxes_;
  std::vector<ItemIndex> runnable_;
  std::vector<std::uint8_t> released_;
  std::size_t live_ = 0;
};

}  // namespace simgpu::sim
