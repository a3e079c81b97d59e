#include <CLI/CLI.hpp>

#include <simgpu/profile.hpp>

#include <fmt/format.h>
#include <cstdio>
#include <exception>
#include <new>

#include "cc/cc.hpp"
#include "cc/toolkit.hpp"
#include "check.hpp"
#include "compile.hpp"
#include "config.hpp"
#include "devices.hpp"
#include "merge.hpp"
#include "run.hpp"

namespace {

using simgpu::command::BuildFlags;
using simgpu::command::CheckOptions;
using simgpu::command::CompileOptions;
using simgpu::command::MergeOptions;
using simgpu::command::ReportFiles;
using simgpu::command::RunOptions;
using simgpu::command::SimulatorFlags;

constexpr int failure = 2;

constexpr const char* run_footer = R"(Each ARG is one of the kernel's arguments:
  data.npy           a buffer with the file's contents
  f32:1024           a buffer of 1024 uninitialised floats
  f32:1024=0         the same, filled with a number, with =iota or with =random
  i32=7              a scalar
  local:256          256 bytes of local memory
The types are i8, i16, i32, i64, u8, u16, u32, u64, f16, f32 and f64.

The exit status is 0 if the run is clean, 1 if it has findings or differences, and 2 for anything else.)";

constexpr const char* check_footer = R"(In the name of a FILE that is written, %p stands for the process id.

The exit status is the program's own if it fails. Otherwise it is 1 if anything was found, and 2 if the simulator could
not do as the program asked.)";

void add_build_flags(CLI::App& app, BuildFlags& to) {
  app.add_option("-D", to.defines, "Defines a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  app.add_option("-I", to.include_paths, "Searches a folder for headers")->type_name("DIR")->allow_extra_args(false);
  app.add_option("--std", to.standard, "CL1.1, CL1.2, CL2.0, CL3.0, c++11, c++14, c++17 or c++20")->type_name("NAME");
  app.add_option("--arch", to.architecture, "The NVIDIA architecture, such as sm_80")->type_name("NAME");
  app.add_flag("--fast-math", to.fast_math, "Allows less accurate arithmetic");
  app.add_flag("--no-contract", to.no_contract, "Rounds a * b + c twice");
}

void add_compile_options(CLI::App& compile, CompileOptions& to) {
  compile.add_option("FILE", to.file, "OpenCL C (.cl) or CUDA C++ (.cu)")->type_name("")->required();
  compile.add_option("-o", to.output, "The module, such as blur.sgm")->type_name("FILE")->required();
  add_build_flags(compile, to.build);
  compile.add_option("--kernel", to.kernels, "A template kernel to instantiate, such as 'reduce<float,128>'")
      ->type_name("NAME")
      ->allow_extra_args(false);
  compile.add_option("--embed", to.embed, "Writes a C++ header that has the module in this variable")
      ->type_name("NAME");
  compile.add_option("--depfile", to.depfile, "Writes a Make rule with the files that were read")->type_name("FILE");
}

/// Where the name is forgotten, the parser would take the next flag or the `--` for it.
void add_output(CLI::App& app, const char* flag, std::optional<std::string>& to, const char* help) {
  app.add_option(flag, to, help)->type_name("FILE")->check([](const std::string& name) {
    return std::string(name.empty() || name.starts_with("--") ? "it needs the name of a file to write" : "");
  });
}

void add_report_files(CLI::App& app, ReportFiles& to) {
  add_output(app, "--coverage", to.coverage, "Writes the lines that ran, as an lcov tracefile");
  add_output(app, "--html", to.html, "Writes one page with the findings, the coverage and the traffic");
}

void add_json_files(CLI::App& app, ReportFiles& to) {
  add_output(app, "--json", to.json, "Writes the findings as JSON");
  add_output(app, "--sarif", to.sarif, "Writes them as SARIF, for code scanning");
}

void add_simulator_flags(CLI::App& app, SimulatorFlags& to) {
  const auto add = [&](const char* flag, auto& target, const char* value, const std::string& help) {
    return app.add_option(flag, target, help)->type_name(value);
  };
  add("--seed", to.seed, "N", "Picks the order of groups and work-items")->envname("SIMGPU_SEED");
  add("--profile", to.profile, "NAME",
      fmt::format("The simulated device: {}, or a file from `simgpu devices --json`",
                  fmt::join(simgpu::sim::Profile::names(), ", ")));
  add("--checks", to.checks, "LIST",
      "Of all (the default), bounds, uninit, race, sync, non-finite, uniform-writes and leak; -NAME takes one out; "
      "none has no guard");
  add("--suppress", to.suppress, "RULE", "Hides findings, such as kind=data-race,file=blur.cl,line=12")
      ->allow_extra_args(false);
  add("--suppressions", to.suppression_files, "FILE", "Reads such rules, one on each line")->allow_extra_args(false);
  add("--max-steps", to.max_steps, "N", "Steps with no work-item finishing that count as a hang");
  app.add_flag("--data-races", to.data_races, "Adds race to the checks");
  app.add_flag("--uninitialized", to.uninitialized, "Adds uninit to the checks");
  app.add_option("--build-options", to.build_options, "Adds to the options of every OpenCL build")->type_name("TEXT");
  app.add_flag("--uniform-writes", to.uniform_writes, "Lets stores of one value race too");
  app.add_flag("--counters", to.counters, "Counts the memory traffic of each line, and tells of the worst");
  add_report_files(app, to.files);
  for (const auto& flag : simgpu::command::variable_flags) {
    if (flag.value == nullptr) {
      app.add_flag_callback(flag.names, [&flag] { apply(flag, "1"); }, flag.help);
    } else {
      app.add_option_function<std::string>(
             flag.names, [&flag](const std::string& value) { apply(flag, value); }, flag.help)
          ->type_name(flag.value);
    }
  }
}

void add_check_options(CLI::App& check, CheckOptions& to) {
  check.add_option("PROGRAM", to.command, "The program and its arguments")->type_name("")->required();
  check.positionals_at_end();
  add_simulator_flags(check, to);
  add_json_files(check, to.files);
  add_output(check, "--log", to.log, "Writes them as text there, in place of standard error");
  check.add_option("--max-errors", to.max_errors, "Prints at most N findings; the default is 1000")->type_name("N");
  check.add_flag("--allow-none", to.allow_none, "Lets a program that launches nothing pass");
  check.add_flag("--check-api", to.check_api, "Tells the cause of each error that a call returns");
  check.footer(check_footer);
}

void add_run_options(CLI::App& run, RunOptions& to) {
  const auto add = [&](const char* flag, auto& target, const char* value, const char* help) {
    return run.add_option(flag, target, help)->type_name(value);
  };
  add("FILE", to.file, "",
      "OpenCL C (.cl), CUDA C++ (.cu), PTX (.ptx), SPIR-V (.spv), a module, or a launch of Oclgrind's (.sim)")
      ->required();
  add("ARG", to.arguments, "", "The kernel's arguments");
  add("--kernel", to.kernel, "NAME", "The kernel, such as saxpy or 'ns::reduce<float,128>'");
  auto* global = add("--global", to.global, "X[,Y,Z]", "Work-items in all");
  auto* local = add("--local", to.local, "X[,Y,Z]", "Work-items in a group");
  add("--offset", to.offset, "X[,Y,Z]", "Added to get_global_id");
  add("--grid", to.grid, "X[,Y,Z]", "Blocks in all")->excludes(global);
  add("--block", to.block, "X[,Y,Z]", "Threads in a block")->excludes(local);
  add("--shared", to.shared, "BYTES", "Dynamic shared memory for each block");
  add_build_flags(run, to.build);
  auto* backend = add("--backend", to.backend, "NAME", "A device that `simgpu devices` lists");
  auto* compare =
      add("--compare", to.compare, "NAME", "Runs on the simulator and that device, and compares the buffers");
  compare->excludes(backend);
  add("--ulp", to.ulp, "N", "With --compare or --seeds, lets reals differ by this much");
  add_simulator_flags(run, to);
  add("--seeds", to.seeds, "N", "Runs N schedules from --seed on, and tells if the results depend on the order");
  add("--repeat", to.repeat, "N", "Launches N times from the same inputs, and reports the median time");
  add("--save", to.save, "DIR", "Writes each buffer to DIR/argN.npy");
  run.add_flag("--json", to.json, "Prints the report as one JSON object");
  run.footer(run_footer);
}

int dispatch(int count, char** words) {
#if SIMGPU_HAS_SIM
  // nvcc's flags follow no convention that a parser knows.
  if (count > 1 && words[1] == std::string_view("cc")) return simgpu::command::cc({words + 2, words + count});
#endif
  CLI::App app("Runs GPU kernels on a simulated device that finds their defects.", "simgpu");
#ifdef SIMGPU_LLVM_VERSION
  app.set_version_flag("--version", "simgpu " SIMGPU_VERSION " (LLVM " SIMGPU_LLVM_VERSION ")");
#else
  app.set_version_flag("--version", "simgpu " SIMGPU_VERSION " (no LLVM)");
#endif
  app.require_subcommand(0, 1);
  RunOptions run_options;
  CLI::App* run = app.add_subcommand("run", "Compiles a kernel, launches it and reports its findings");
  add_run_options(*run, run_options);
  CheckOptions check_options;
  CLI::App* check = app.add_subcommand("check", "Runs a program on the simulator and reports its findings");
  add_check_options(*check, check_options);
  MergeOptions merge_options;
  CLI::App* report = app.add_subcommand("report", "Merges the JSON reports of several runs into one verdict");
  report->add_option("FILE", merge_options.reports, "What --json has written")->type_name("")->required();
  add_json_files(*report, merge_options.files);
  add_report_files(*report, merge_options.files);
#if SIMGPU_HAS_SIM
  app.add_subcommand("cc", "Builds a CUDA program for the simulator, in the place of nvcc");
  std::string folder;
  CLI::App* toolkit = app.add_subcommand("toolkit", "Prints a folder that stands for the CUDA Toolkit");
  toolkit->add_option("FOLDER", folder, "Where to make it, if not in the cache's folder");
#endif
  CompileOptions compile_options;
  CLI::App* compile = app.add_subcommand("compile", "Turns a kernel file into a module, which loads with no compiler");
  add_compile_options(*compile, compile_options);
  std::string modules;
  // With no group, it is not in the help: only simgpu's own build calls it.
  CLI::App* algorithms = app.add_subcommand("compile-algorithms")->group("");
  algorithms->add_option("-o", modules)->required();
  bool json = false;
  CLI::App* devices = app.add_subcommand("devices", "Lists the devices that can be opened");
  devices->add_flag("--json", json, "Prints their limits as one JSON object");
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : failure;
  }
#if SIMGPU_HAS_SIM
  if (toolkit->parsed()) return std::puts(simgpu::command::make_toolkit(folder).c_str()) < 0 ? failure : 0;
#endif
  if (run->parsed()) return simgpu::command::run(run_options);
  if (check->parsed()) return simgpu::command::check(check_options);
  if (report->parsed()) return simgpu::command::merge(merge_options);
  if (compile->parsed()) {
    simgpu::command::compile(compile_options);
    return 0;
  }
  if (algorithms->parsed()) {
    simgpu::command::compile_algorithms(modules);
    return 0;
  }
  if (devices->parsed()) {
    simgpu::command::list_devices(json);
    return 0;
  }
  std::fputs(app.help().c_str(), stderr);
  return failure;
}

}  // namespace

int main(int count, char** words) {
  try {
    return dispatch(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("simgpu: the host is out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "simgpu: %s\n", error.what());
  }
  return failure;
}
