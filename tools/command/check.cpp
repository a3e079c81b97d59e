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
#include "measure_words.hpp"
#include "measuring.hpp"
#include "module/workspace.hpp"
#include "report/journal.hpp"
#include "stand_ins.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "usage_error.hpp"
#include "words.hpp"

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
  if (settings.max_steps) set_variable("SIMGPU_MAX_STEPS", std::to_string(*settings.max_steps));
  set_variable("SIMGPU_BUILD_OPTIONS", options.build_options);
  if (profile) set_variable("SIMGPU_PROFILE", lasting_profile(*profile));
  if (!environment("SIMGPU_BACKEND")) set_variable("SIMGPU_BACKEND", "sim");
  if (options.check_api) set_variable("SIMGPU_CHECK_API", "1");
  return seed;
}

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
  void conclude(const report::LaunchCounts& counts, bool allows_none) {
    catch_up();
    for (const report::Draft& draft : std::exchange(drafts_, {})) take(draft.finding);
    verdict.launches = verdict.is_checked ? counts.checked : counts.finished;
    const auto problem = [&](std::string text) { take(Message{Message::Kind::problem, std::move(text)}); };
    if (counts.unfetched > 0) problem(report::describe_unfetched(counts.unfetched));
    if (counts.unfinished > 0) problem(count_of_launches(counts.unfinished) + " did not run to the end");
    if (verdict.launches == 0 && !allows_none && verdict.problems.empty() && verdict.tally.findings().empty())
      problem(verdict.program + " ran no launch under the simulator's checks; if it need not, pass --allow-none");
  }

  void summarize(const Ending& ending) {
    std::string text = "simgpu: " + verdict.tally.summary();
    if (verdict.tally.findings().size() > most_printed_)
      text += fmt::format(", of which --max-errors let {} be shown", most_printed_);
    if (!verdict.problems.empty()) text += "; the run proves nothing";
    if (ending.signal != 0)
      text +=
          fmt::format("; {} was killed by signal {} ({})", verdict.program, ending.signal, ::strsignal(ending.signal));
    text += "; " + verdict.describe_launches();
    if (is_on("SIMGPU_QUICK")) text += ", in the first and the last group only";
    print(summary_of(verdict.measures) + text);
    if (log_.is_open()) std::cerr << text + '\n';
  }

  Verdict verdict;

 private:
  void take(const Finding& finding) {
    if (verdict.tally.add(finding) && verdict.tally.findings().size() <= most_printed_)
      print(log_.is_open() ? to_string(finding) : to_string_for_stderr(finding));
  }

  void take(const Message& message) {
    if (!told_.insert(message.text).second) return;
    if (message.kind == Message::Kind::problem) verdict.problems.push_back(message.text);
    if (message.kind == Message::Kind::problem || ++notes_ <= most_printed_) print("simgpu: " + message.text);
  }

  void take(const report::Draft& draft) { drafts_.push_back(draft); }

  void take(const report::Withdrawal& withdrawal) {
    std::erase_if(drafts_, [&](const report::Draft& draft) { return draft.owner == withdrawal.owner; });
  }

  void take(const report::Timeline& timeline) {
    const auto [place, is_new] = timelines_.try_emplace(timeline.process, timelines_.size());
    if (place->second >= Verdict::most_timelines) return;
    if (is_new) verdict.timelines.emplace_back();
    verdict.timelines[place->second] = timeline.steps;
  }

  void print(const std::string& text) { (log_.is_open() ? log_ : std::cerr) << text + '\n' << std::flush; }

  report::JournalReader reader_;
  std::uint64_t most_printed_, notes_ = 0;
  std::ofstream log_;
  std::set<std::string> told_;
  std::vector<report::Draft> drafts_;
  std::map<std::int64_t, std::size_t> timelines_;  // their places, by process
};

}  // namespace

int check(const CheckOptions& options) {
  const Workspace workspace;
  put_stand_ins(workspace, options.command.front());
  const std::uint64_t seed = export_settings(options);
  options.files.check_writable();
  const Measuring measuring(options);
  workspace.write("journal", "");
  set_variable(report::journal_variable, workspace.path("journal"));
  const auto counts = report::map_launch_counts(workspace.path("journal"));
  if (counts == nullptr) throw UsageError("cannot write in the temporary folder: " + last_system_error());

  Listener listener(options, workspace.path("journal"));
  Verdict& verdict = listener.verdict = {
      .program = options.command.front(), .seed = seed, .is_checked = options.all_checks() != "none"};
  const Ending ending = run_child(options.command, [&] { listener.catch_up(); });
  verdict.program_status = ending.status;
  verdict.measures = measuring.collect();
  listener.conclude(*counts, options.allow_none || is_on("SIMGPU_ALLOW_NONE"));
  listener.summarize(ending);
  options.files.write(verdict);
  return verdict.exit_status();
}

}  // namespace simgpu::command
