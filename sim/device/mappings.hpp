#pragma once

#include <list>

#include "device/forbidden_bytes.hpp"

namespace simgpu::sim {

/// What the host has mapped, and what it has lately unmapped. Its user locks it.
class Mappings {
 public:
  explicit Mappings(Machine& machine) : machine_(machine) {}

  /// Has the bytes count as mapped at `host` until the result is dropped. If `host` has a keeper, that is from
  /// `allocate_for_mappings`. Otherwise it is the program's own array.
  [[nodiscard]] std::shared_ptr<void> open(const backend::Place& place, const backend::Box& box,
                                           const backend::HostPlace& host, bool writes);
  /// For a command that is being queued.
  [[nodiscard]] std::vector<std::shared_ptr<const MappedBytes>> all() const;

 private:
  struct Entry {
    std::shared_ptr<const MappedBytes> bytes;
    ByteRanges on_host;
    std::shared_ptr<const void> keeper;
    std::string name;  ///< The buffer's.
    bool writes;
    std::unique_ptr<Guard> guard{};
  };

  /// What a guard for the entry may take in: whole pages if it can, which need no tripwire, and nothing if another
  /// mapping of that kind shows the same bytes.
  [[nodiscard]] ByteRanges room_for(const Entry& entry, bool minds_readers) const;
  void guard_reading(Entry& entry);
  void close(std::list<Entry>::iterator entry);

  Machine& machine_;
  std::list<Entry> open_, closed_;
};

}  // namespace simgpu::sim
