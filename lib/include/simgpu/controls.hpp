/// The simulator as a test double: looking inside it, and making it fail.
#pragma once

#include <simgpu/device.hpp>
#include <simgpu/memory_flags.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace simgpu::sim {

/// A copy of what the device knows of one buffer.
struct BufferRecord {
  std::uint64_t id = 0;
  std::size_t size = 0;  ///< In bytes, from the first cell to the end of the last, so with the padding between rows.
  MemoryFlags flags = MemoryFlags::read_write;
  std::string label{};
  /// Absent until a command that may write the buffer has run. Queued commands have not.
  std::optional<std::vector<std::byte>> host_data{};

  bool operator==(const BufferRecord&) const = default;
};

/// One thing that the device was asked to do.
struct Command {
  /// Later releases may add kinds.
  enum class Kind : std::uint8_t { allocate, release, upload, download, copy, fill, map, unmap, build, launch };

  Kind kind = Kind::allocate;
  std::uint64_t buffer_id = 0;  ///< For a copy, the target. It is 0 for a variable, or for none.
  std::size_t bytes = 0;
  std::uint64_t source_buffer_id = 0;  ///< Of a copy.
  std::string name{};                  ///< The kernel's, or the built program's.
  std::uint64_t queue_id = 0;

  bool operator==(const Command&) const = default;
};

/// The enumerator's name.
SIMGPU_API std::string_view to_string(Command::Kind kind) noexcept;
/// Each prints one line. A record shows only its first bytes.
SIMGPU_API std::ostream& operator<<(std::ostream& out, Command::Kind kind);
SIMGPU_API std::ostream& operator<<(std::ostream& out, const Command& command);
SIMGPU_API std::ostream& operator<<(std::ostream& out, const BufferRecord& record);

/// When an injected failure happens.
struct Failure {
  std::uint64_t after = 0;  ///< How many more calls succeed first.
  std::uint64_t times = 1;  ///< How many then fail. 0 takes back an earlier request.
};

/// A handle to a simulated device's insides. No call here but `check_leaks` runs a command or counts as a wait.
class SIMGPU_API Controls {
 public:
  /// A device of another backend is `Errc::invalid_argument`.
  explicit Controls(const Device& device);

  /// A buffer that is alive, or `Errc::not_found`.
  [[nodiscard]] BufferRecord buffer(std::uint64_t id) const;
  /// All that are alive, by id.
  [[nodiscard]] std::vector<BufferRecord> buffers() const;
  /// The bytes allocated to the buffers that are alive, and to programs' variables.
  [[nodiscard]] std::size_t memory_in_use() const;
  /// The most since the device opened, or since `reset_peak_memory`.
  [[nodiscard]] std::size_t peak_memory() const;
  void reset_peak_memory() const;

  /// The last 65,536 commands that were accepted, oldest first, whether or not they have run.
  [[nodiscard]] std::vector<Command> trace() const;
  void clear_trace() const;

  /// The call throws `Errc::out_of_memory`. Like each injected failure, it does nothing else.
  void fail_allocation(Failure when = {}) const;
  /// An upload, download, copy, fill or map throws `Errc::driver_failed`.
  void fail_transfer(Failure when = {}) const;
  /// Building a program throws `Errc::compile_failed`.
  void fail_build(Failure when = {}) const;
  /// A launch throws `Errc::driver_failed`.
  void fail_launch(Failure when = {}) const;
  /// Counts the calls of all four kinds together.
  void fail_anything(Failure when = {}) const;
  /// After `when.after` more of those calls, each of them and each wait throws `Errc::device_lost`, for good.
  void lose_device(Failure when = {}) const;
  /// An allocation that would take `memory_in_use()` above this is `Errc::out_of_memory`.
  void limit_memory(std::size_t bytes) const;
  /// How many calls have been made to fail.
  [[nodiscard]] std::uint64_t injected_failures() const;

  /// Throws a `Fault` with a `leak` for each buffer that is alive, but for those of `Device::attached` objects. It is
  /// for the end of a test: it runs all that is queued, even on a lost device, throws those findings too, and delivers
  /// no queued read.
  void check_leaks() const;

 private:
  Device device_;
};

}  // namespace simgpu::sim
