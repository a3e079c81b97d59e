#include "report/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>

#include <fmt/format.h>
#include <sys/mman.h>
#include "report/finding_json.hpp"

namespace simgpu::report {
namespace {

Json entry_to_json(const Message& message) { return {{"kind", message.kind}, {"text", message.text}}; }

Json entry_to_json(const Finding& finding) {
  return {{"finding", finding_to_json(finding)},
          {"seed", finding.seed},
          {"subject", finding.subject},
          {"language", finding.language},
          {"local_id", finding.local_id},
          {"launch_file", finding.launched_at.file},
          {"launch_line", finding.launched_at.line}};
}

Json entry_to_json(const Draft& draft) {
  Json json = entry_to_json(draft.finding);
  json["owner"] = draft.owner;
  return json;
}

Json entry_to_json(const Withdrawal& withdrawal) { return {{"withdrawn", withdrawal.owner}}; }

Entry entry_from_line(const std::string& line) try {
  const Json json = Json::parse(line);
  if (json.contains("withdrawn")) return Withdrawal{json["withdrawn"]};
  if (!json.contains("finding")) return Message{json.at("kind"), json.at("text")};
  Finding finding = finding_from_json(json["finding"]);
  finding.seed = json.at("seed");
  finding.subject = json.at("subject");
  finding.language = json.at("language");
  finding.local_id = json.at("local_id");
  finding.launched_at = {.file = json.at("launch_file"), .line = json.at("launch_line")};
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

LaunchCounts* map_launch_counts(const std::string& journal) {
  const int file = ::open((journal + ".counts").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return nullptr;
  void* counts = ::posix_fallocate(file, 0, sizeof(LaunchCounts)) == 0
                     ? ::mmap(nullptr, sizeof(LaunchCounts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  ::close(file);
  return counts != MAP_FAILED ? static_cast<LaunchCounts*>(counts) : nullptr;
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
