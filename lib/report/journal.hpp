/// The file through which the processes under `simgpu check` tell it what they find: a line of JSON for each entry.
#pragma once

#include <simgpu/finding.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace simgpu::report {

/// It has the journal's path.
inline constexpr const char* journal_variable = "SIMGPU_JOURNAL";

/// What is no finding.
struct Message {
  enum class Kind : std::uint8_t {
    started,  ///< A process has opened the simulator. There is no text.
    note,     ///< For the user's information.
    problem,  ///< The simulator could not do as asked, so the run proves nothing.
  };
  Kind kind = Kind::note;
  std::string text{};
};

using Entry = std::variant<Finding, Message>;

/// Adds the entry in one write, so that processes need no lock. Returns false if it cannot.
[[nodiscard]] bool append_to_journal(const std::string& path, const Entry& entry);

class JournalReader {
 public:
  explicit JournalReader(std::string path) : path_(std::move(path)) {}

  /// The entries that have been completed since the last call.
  std::vector<Entry> read_on();

 private:
  std::string path_;
  std::size_t offset_ = 0;
};

}  // namespace simgpu::report
