#include "check.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <simgpu/sim.hpp>

#include <cstring>
#include <fstream>
#include <iostream>
#include <set>

#include "child.hpp"
#include "core/wording.hpp"
#include "installation.hpp"
#include "module/workspace.hpp"
#include "report/finding_json.hpp"
#include "report/journal.hpp"
#include "report/tally.hpp"
#include "sarif.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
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

std::string checks_of(const CheckOptions& options) {
  std::string list = options.checks.value_or(environment("SIMGPU_CHECKS").value_or("all"));
  if (list == "none" && (options.data_races || options.uninitialized)) list = "bounds";
  return list + (options.data_races ? ",race" : "") + (options.uninitialized ? ",uninit" : "");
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
  sim::Options settings{.seed = seed, .checks = checks_of(options), .suppress = options.rules()};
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
  if (options.check_api) set_variable("SIMGPU_CHECK_API", "1");
  return seed;
}

/// For ocl-icd and for Khronos's loader.
void make_the_only_platform(const Workspace& workspace) {
  workspace.write("vendors/simgpu.icd", find_dropin("libsimgpu_opencl.so").string() + '\n');
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) set_variable(name, workspace.path("vendors/"));
  for (const char* name : {"OCL_ICD_FILENAMES", "OCL_ICD_DEFAULT_PLATFORM"}) ::unsetenv(name);
}

std::string with_process_id(std::string name) {
  for (auto at = name.find("%p"); at != std::string::npos; at = name.find("%p"))
    name.replace(at, 2, std::to_string(::getpid()));
  return name;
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

  void summarize(const std::string& program, const Ending& ending) {
    std::string text = "simgpu: " + tally.summary();
    if (tally.findings().size() > most_printed_)
      text += fmt::format(", of which --max-errors let {} be shown", most_printed_);
    if (!problems.empty()) text += "; the simulator could not do all that was asked";
    if (!was_used_ && problems.empty()) text += fmt::format("; {} did not use the simulator", program);
    if (ending.signal != 0)
      text += fmt::format("; {} was killed by signal {} ({})", program, ending.signal, ::strsignal(ending.signal));
    print(text);
    if (log_.is_open()) std::cerr << text + '\n';
  }

  report::Tally tally;
  std::vector<std::string> problems;

 private:
  void take(const Finding& finding) {
    if (tally.add(finding) && tally.findings().size() <= most_printed_)
      print(log_.is_open() ? to_string(finding) : to_string_for_stderr(finding));
  }

  void take(const Message& message) {
    was_used_ = true;
    if (message.kind == Message::Kind::started || !told_.insert(message.text).second) return;
    if (message.kind == Message::Kind::problem) problems.push_back(message.text);
    if (message.kind == Message::Kind::problem || ++notes_ <= most_printed_) print("simgpu: " + message.text);
  }

  void print(const std::string& text) { (log_.is_open() ? log_ : std::cerr) << text + '\n' << std::flush; }

  report::JournalReader reader_;
  std::uint64_t most_printed_, notes_ = 0;
  std::ofstream log_;
  std::set<std::string> told_;
  bool was_used_ = false;
};

void write_reports(const CheckOptions& options, const Listener& listener, std::uint64_t seed, const Ending& ending) {
  const auto write = [](const std::string& name, const report::Json& json) {
    write_output(with_process_id(name), {report::json_text(json, 2), "\n"});
  };
  if (options.json) {
    auto findings = report::Json::array();
    for (const Finding& finding : listener.tally.findings()) findings.push_back(report::finding_to_json(finding));
    write(*options.json,
          {{"findings", findings}, {"problems", listener.problems}, {"seed", seed}, {"program_status", ending.status}});
  }
  if (options.sarif) write(*options.sarif, sarif_of(listener.tally.findings(), listener.problems));
}

/// A long run must not end in a report that has nowhere to go.
void check_writable(const std::optional<std::string>& name) {
  if (!name) return;
  const auto file = std::filesystem::absolute(with_process_id(*name));
  const bool is_folder = std::filesystem::is_directory(file);
  if (is_folder || ::access((std::filesystem::is_other(file) ? file : file.parent_path()).c_str(), W_OK) != 0)
    throw UsageError(fmt::format("cannot write {}: {}", *name, is_folder ? "it is a folder" : last_system_error()));
}

}  // namespace

int check(const CheckOptions& options) {
  const Workspace workspace;
  make_the_only_platform(workspace);
  const std::uint64_t seed = export_settings(options);
  check_writable(options.json);
  check_writable(options.sarif);
  workspace.write("journal", "");
  set_variable(report::journal_variable, workspace.path("journal"));

  Listener listener(options, workspace.path("journal"));
  const Ending ending = run_child(options.command, [&] { listener.catch_up(); });
  listener.catch_up();
  listener.summarize(options.command.front(), ending);
  write_reports(options, listener, seed, ending);
  if (ending.status != 0) return ending.status;
  if (!listener.tally.findings().empty()) return 1;
  return listener.problems.empty() ? 0 : 2;
}

}  // namespace simgpu::command
