#include "check.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <simgpu/sim.hpp>

#include <cstring>
#include <fstream>
#include <iostream>
#include <set>

#include <utility>
#include "child.hpp"
#include "core/wording.hpp"
#include "module/workspace.hpp"
#include "report/finding_json.hpp"
#include "report/journal.hpp"
#include "report/tally.hpp"
#include "sarif.hpp"
#include "stand_ins.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "usage_error.hpp"
#include "words.hpp"
#include "write_output.hpp"

namespace simgpu::command {
namespace {

using report::Message;

void set_variable(const char* name, const std::optional<std::string>& value) {
  if (value) ::setenv(name, value->c_str(), 1);
}

/// The program may change its folder, so a profile's file goes by its whole path.
std::string lasting_profile(const std::string& text) {
  return std::ranges::count(sim::Profile::names(), text) != 0 ? text : std::filesystem::absolute(text).string();
}

std::string joined_rules(const CheckOptions& options) {
  std::string all = environment("SIMGPU_SUPPRESS").value_or("");
  for (const std::string& rules : options.rules()) all += fmt::format("\n{}", without_byte_order_mark(rules));
  return all;
}

/// Refuses bad settings here, where the program would only find that it has no device. Returns the seed.
std::uint64_t export_settings(const CheckOptions& options) {
  const std::uint64_t seed = parse_count("--seed", options.seed.value_or("0"));
  sim::Options settings{.seed = seed, .checks = options.all_checks(), .suppress = options.rules()};
  const auto profile = options.profile ? options.profile : environment("SIMGPU_PROFILE");
  if (profile) settings.profile = sim::Profile::find(*profile);
  if (options.max_steps) settings.max_steps = parse_count("--max-steps", *options.max_steps);
  static_cast<void>(sim::open(settings));

  set_variable("SIMGPU_SEED", std::to_string(seed));
  set_variable("SIMGPU_CHECKS", settings.checks);
  set_variable("SIMGPU_SUPPRESS", joined_rules(options));
  set_variable("SIMGPU_MAX_STEPS", options.max_steps);
  set_variable("SIMGPU_BUILD_OPTIONS", options.build_options);
  if (profile) set_variable("SIMGPU_PROFILE", lasting_profile(*profile));
  if (!environment("SIMGPU_BACKEND")) set_variable("SIMGPU_BACKEND", "sim");
  if (options.check_api) set_variable("SIMGPU_CHECK_API", "1");
  return seed;
}

std::string with_process_id(std::string name) {
  for (auto at = name.find("%p"); at != std::string::npos; at = name.find("%p"))
    name.replace(at, 2, std::to_string(::getpid()));
  return name;
}

std::string count_of_launches(std::int64_t count) { return fmt::format("{} launch{}", count, count == 1 ? "" : "es"); }

/// Prints what the journal has, each thing once.
class Listener {
 public:
  Listener(const CheckOptions& options, const std::string& journal)
      : reader_(journal), most_printed_(parse_count("--max-errors", options.max_errors)) {
    if (!options.log) return;
    log_.open(with_process_id(*options.log));
    if (!log_) throw UsageError(fmt::format("cannot write {}: {}", *options.log, last_system_error()));
  }

  void catch_up() {
    for (const report::Entry& entry : reader_.read_on()) std::visit([&](const auto& each) { take(each); }, entry);
  }

  /// For when the program has ended.
  void conclude(const report::LaunchCounts& counts, bool is_checked, bool allows_none, const std::string& program) {
    catch_up();
    for (const report::Draft& draft : std::exchange(drafts_, {})) take(draft.finding);
    launches = is_checked ? counts.checked : counts.finished;
    const auto problem = [&](std::string text) { take(Message{Message::Kind::problem, std::move(text)}); };
    if (counts.unfetched > 0) problem(report::describe_unfetched(counts.unfetched));
    if (counts.unfinished > 0) problem(count_of_launches(counts.unfinished) + " did not run to the end");
    if (launches == 0 && !allows_none && problems.empty() && tally.findings().empty())
      problem(program + " ran no launch under the simulator's checks; if it need not, pass --allow-none");
  }

  void summarize(const std::string& program, bool is_checked, const Ending& ending) {
    std::string text = "simgpu: " + tally.summary();
    if (tally.findings().size() > most_printed_)
      text += fmt::format(", of which --max-errors let {} be shown", most_printed_);
    if (!problems.empty()) text += "; the run proves nothing";
    if (ending.signal != 0)
      text += fmt::format("; {} was killed by signal {} ({})", program, ending.signal, ::strsignal(ending.signal));
    text += fmt::format("; {} {}", count_of_launches(launches), is_checked ? "checked" : "run with no checks");
    if (is_on("SIMGPU_QUICK")) text += ", in the first and the last group only";
    print(text);
    if (log_.is_open()) std::cerr << text + '\n';
  }

  std::int64_t launches = 0;
  report::Tally tally;
  std::vector<std::string> problems;

 private:
  void take(const Finding& finding) {
    if (tally.add(finding) && tally.findings().size() <= most_printed_)
      print(log_.is_open() ? to_string(finding) : to_string_for_stderr(finding));
  }

  void take(const Message& message) {
    if (!told_.insert(message.text).second) return;
    if (message.kind == Message::Kind::problem) problems.push_back(message.text);
    if (message.kind == Message::Kind::problem || ++notes_ <= most_printed_) print("simgpu: " + message.text);
  }

  void take(const report::Draft& draft) { drafts_.push_back(draft); }

  void take(const report::Withdrawal& withdrawal) {
    std::erase_if(drafts_, [&](const report::Draft& draft) { return draft.owner == withdrawal.owner; });
  }

  void print(const std::string& text) { (log_.is_open() ? log_ : std::cerr) << text + '\n' << std::flush; }

  report::JournalReader reader_;
  std::uint64_t most_printed_, notes_ = 0;
  std::ofstream log_;
  std::set<std::string> told_;
  std::vector<report::Draft> drafts_;
};

void write_reports(const CheckOptions& options, const Listener& listener, std::uint64_t seed, const Ending& ending) {
  const auto write = [](const std::string& name, const report::Json& json) {
    write_output(with_process_id(name), {report::json_text(json, 2), "\n"});
  };
  if (options.json) {
    auto findings = report::Json::array();
    for (const Finding& finding : listener.tally.findings()) findings.push_back(report::finding_to_json(finding));
    write(*options.json, {{"findings", findings},
                          {"problems", listener.problems},
                          {"launches", listener.launches},
                          {"seed", seed},
                          {"program_status", ending.status}});
  }
  if (options.sarif)
    write(*options.sarif, sarif_of(listener.tally.findings(), listener.problems, options.command.front()));
}

/// A long run must not end in a report that has nowhere to go.
void check_writable(const std::optional<std::string>& name) {
  if (!name) return;
  const auto file = std::filesystem::absolute(with_process_id(*name));
  const bool is_folder = std::filesystem::is_directory(file);
  if (is_folder ||
      ::access((is_written_through(file) && std::filesystem::exists(file) ? file : file.parent_path()).c_str(), W_OK) !=
          0)
    throw UsageError(fmt::format("cannot write {}: {}", *name, is_folder ? "it is a folder" : last_system_error()));
}

}  // namespace

int check(const CheckOptions& options) {
  const Workspace workspace;
  put_stand_ins(workspace, options.command.front());
  const std::uint64_t seed = export_settings(options);
  check_writable(options.json);
  check_writable(options.sarif);
  workspace.write("journal", "");
  set_variable(report::journal_variable, workspace.path("journal"));

  const report::LaunchCounts* counts = report::map_launch_counts(workspace.path("journal"));
  if (counts == nullptr) throw UsageError("cannot write in the temporary folder: " + last_system_error());
  const bool allows_none = options.allow_none || is_on("SIMGPU_ALLOW_NONE");
  const bool is_checked = options.all_checks() != "none";

  Listener listener(options, workspace.path("journal"));
  const Ending ending = run_child(options.command, [&] { listener.catch_up(); });
  listener.conclude(*counts, is_checked, allows_none, options.command.front());
  listener.summarize(options.command.front(), is_checked, ending);
  write_reports(options, listener, seed, ending);
  if (ending.status != 0) return ending.status;
  if (!listener.tally.findings().empty()) return 1;
  return listener.problems.empty() ? 0 : 2;
}

}  // namespace simgpu::command
