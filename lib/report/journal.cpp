#include "report/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>

#include <fmt/format.h>
#include "report/finding_json.hpp"
#include "support/files.hpp"

namespace simgpu::report {
namespace {

Json entry_to_json(const Message& message) { return {{"kind", message.kind}, {"text", message.text}}; }

Json entry_to_json(const Finding& finding) { return {{"finding", finding_to_json(finding)}}; }

Json entry_to_json(const Draft& draft) {
  Json json = entry_to_json(draft.finding);
  json["owner"] = draft.owner;
  return json;
}

Json entry_to_json(const Withdrawal& withdrawal) { return {{"withdrawn", withdrawal.owner}}; }

Json entry_to_json(const Timeline& timeline) {
  return {{"process", timeline.process}, {"steps", steps_to_json(timeline.steps)}};
}

Entry entry_from_line(const std::string& line) try {
  const Json json = Json::parse(line);
  if (json.contains("withdrawn")) return Withdrawal{json["withdrawn"]};
  if (json.contains("steps")) return Timeline{json.at("process"), steps_from_json(json["steps"])};
  if (!json.contains("finding")) return Message{json.at("kind"), json.at("text")};
  Finding finding = finding_from_json(json["finding"]);
  if (json.contains("owner")) return Draft{json["owner"], std::move(finding)};
  return finding;
} catch (const Json::exception&) {
  return Message{Message::Kind::problem, "a report was cut short; is the temporary folder's disk full?"};
}

}  // namespace

bool append_to_journal(const std::string& path, const Entry& entry) {
  // It is opened each time, because a program may close descriptors that are not its own.
  const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0) return false;
  const std::string line = json_text(std::visit([](const auto& own) { return entry_to_json(own); }, entry)) + '\n';
  const bool written = ::write(file, line.data(), line.size()) == std::ssize(line);
  return ::close(file) == 0 && written;
}

std::shared_ptr<LaunchCounts> map_launch_counts(const std::string& journal) {
  return std::static_pointer_cast<LaunchCounts>(map_shared_file(journal + ".counts", sizeof(LaunchCounts)));
}

std::string describe_unfetched(std::int64_t count) {
  return fmt::format("{} refused, and the program never fetched the error with cudaGetLastError",
                     count == 1 ? "a launch was" : fmt::format("{} launches were", count));
}

std::vector<Entry> JournalReader::read_on() {
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset_));
  std::vector<Entry> entries;
  for (std::string line; std::getline(file, line) && !file.eof(); offset_ += line.size() + 1)
    entries.push_back(entry_from_line(line));
  return entries;
}

}  // namespace simgpu::report
