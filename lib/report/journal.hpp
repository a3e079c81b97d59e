/// The file through which the processes under `simgpu check` tell it what they find: a line of JSON for each entry.
#pragma once

#include <simgpu/finding.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace simgpu::report {

/// It has the journal's path.
inline constexpr const char* journal_variable = "SIMGPU_JOURNAL";

/// What is no finding.
struct Message {
  enum class Kind : std::uint8_t {
    note,     ///< For the user's information.
    problem,  ///< The simulator could not do as asked, so the run proves nothing.
  };
  Kind kind = Kind::note;
  std::string text{};
};

/// A finding that may yet be taken back. It counts if its process ends first.
struct Draft {
  std::string owner;
  Finding finding;
};

/// Takes back all of the owner's drafts.
struct Withdrawal {
  std::string owner;
};

/// How a process has begun to use its first device. It replaces the process's last.
struct Timeline {
  std::int64_t process = 0;
  std::vector<Finding::Step> steps;
};

using Entry = std::variant<Finding, Message, Draft, Withdrawal, Timeline>;

/// Of all processes together. They are in a file that each maps, so they are right however a process ends.
struct LaunchCounts {
  std::atomic<std::int64_t> unfinished, finished;
  std::atomic<std::int64_t> checked;    ///< Those that finished with a check on.
  std::atomic<std::int64_t> unfetched;  ///< Those that were refused, with an error that the program has not asked for.

  void count_end(bool is_checked) {
    --unfinished;
    ++finished;
    if (is_checked) ++checked;
  }
};

/// The counts that belong with the journal. Null if they cannot be had.
SIMGPU_API std::shared_ptr<LaunchCounts> map_launch_counts(const std::string& journal);

/// The problem that so many `unfetched` launches are.
SIMGPU_API std::string describe_unfetched(std::int64_t count);

/// Adds the entry in one write, so that processes need no lock. Returns false if it cannot.
[[nodiscard]] bool append_to_journal(const std::string& path, const Entry& entry);

class SIMGPU_API JournalReader {
 public:
  explicit JournalReader(std::string path) : path_(std::move(path)) {}

  /// The entries that have been completed since the last call.
  std::vector<Entry> read_on();

 private:
  std::string path_;
  std::size_t offset_ = 0;
};

}  // namespace simgpu::report
