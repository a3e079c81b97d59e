#include "run.hpp"

#include <fmt/format.h>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <chrono>

#include "compiler/opencl_options.hpp"
#include "config.hpp"
#include "core/state.hpp"
#include "inputs.hpp"
#include "measuring.hpp"
#include "output.hpp"
#include "sim_file.hpp"
#include "usage_error.hpp"
#include "words.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Launch shape_of(const RunOptions& options) {
  const std::size_t shared = parse_count("--shared", options.shared);
  const auto range = [](const char* flag, const auto& text) { return text ? parse_range(flag, *text) : Range(); };
  const Range group = options.block ? range("--block", options.block) : range("--local", options.local);
  if (!options.global && (!options.grid || group.dimensions() == 0)) {
    throw UsageError("the launch needs a size: give --global X[,Y,Z] --local X[,Y,Z], or --grid and --block");
  }
  Launch shape =
      options.grid ? grid(range("--grid", options.grid), group) : Launch{range("--global", options.global), group};
  shape.offset = range("--offset", options.offset);
  shape.shared_bytes = shared;
  return shape;
}

Device open_device(const RunOptions& options, std::uint64_t seed) {
  if (options.backend != "sim" && !options.compare) {
    Device device = options.backend ? Device::open(*options.backend) : Device::open();
    if (device.backend() != Backend::sim) return device;
  }
  sim::Options settings{.seed = seed, .checks = options.all_checks(), .suppress = options.rules()};
  if (options.profile) settings.profile = sim::Profile::find(*options.profile);
  if (options.max_steps) settings.max_steps = parse_count("--max-steps", *options.max_steps);
  return sim::open(settings);
}

BuildOptions build_options(const RunOptions& options) {
  BuildOptions build = options.build.options();
  if (options.kernel.find('<') != std::string::npos) build.kernels = {options.kernel};
  if (!options.build_options) return build;
#if SIMGPU_HAS_SIM
  compiler::CompilerOptions added = compiler::parse_compiler_options(*options.build_options, build);
  for (const std::string& flag : added.clang_flags) {
    if (flag != "-w") throw UsageError(fmt::format("simgpu run does not take {} among its --build-options", flag));
  }
  return added.build;
#else
  throw UsageError("--build-options needs a simgpu that has the simulator");
#endif
}

/// What is launched, as the command line or a .sim file has it.
struct Job {
  explicit Job(const RunOptions& options)
      : file(options.file), name(options.kernel), build(build_options(options)), words(options.arguments) {
    if (fs::path(file).extension() != ".sim") {
      if (name.empty()) throw UsageError("--kernel is required");
      shape = shape_of(options);
      return;
    }
    if (!name.empty() || !words.empty() || options.global || options.local || options.grid || options.block ||
        options.offset)
      throw UsageError(file + " has the kernel, its sizes and its arguments; give none of them here");
    const SimFile& own = described.emplace(file);
    file = own.program;
    name = own.kernel;
    shape = own.shape;
  }

  [[nodiscard]] Program program(const Device& device) const { return Program::from_file(device, file, build); }
  [[nodiscard]] Kernel kernel(const Device& device) const { return program(device).kernel(name); }

  [[nodiscard]] Inputs inputs(const Device& device) const {
    const std::size_t most = device.properties().max_allocation_bytes;
    if (described) return {device, described->arguments(detail::Access::state(kernel(device))->signature, most)};
    std::vector<Word> parsed;
    parsed.reserve(words.size());
    for (const std::string& word : words) parsed.push_back(parse_word(word, parsed.size(), most));
    return {device, std::move(parsed)};
  }

  std::string file, name;
  BuildOptions build;
  Launch shape{1};
  std::vector<std::string> words;
  std::optional<SimFile> described;
};

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw UsageError(fmt::format("cannot make the folder \"{}\" for --save: {}", folder.string(), error.message()));
}

std::vector<Finding> launch(const Device& device, const Kernel& kernel, const Launch& shape, const Inputs& inputs) {
  try {
    kernel.launch(shape, inputs.arguments());
    device.wait();
    return {};
  } catch (const Fault& fault) {
    std::vector<Finding> findings = fault.findings();
    for (Finding& finding : findings) finding.launched_at = {};  // a line of this program would tell the user nothing
    return findings;
  }
}

Comparison compare_with(const Device& device, const Device& simulator, const Job& job, const Inputs& simulated) {
  Inputs inputs = job.inputs(device);
  inputs.start_as_on(simulator);
  inputs.restore();
  job.kernel(device).launch(job.shape, inputs.arguments());
  return {device.properties().name, simulated.differences_from(inputs)};
}

bool exceeds(const std::vector<Difference>& differences, std::uint64_t tolerance) {
  return std::ranges::any_of(differences,
                             [&](const Difference& each) { return !each.is_real || each.ulp > tolerance; });
}

/// Goes on from the first seed, which has left `expected`, until one has findings or other results.
void try_seeds(const RunOptions& options, const Job& job, std::uint64_t count, std::uint64_t tolerance,
               const Inputs& expected, Outcome& outcome) {
  for (std::uint64_t step = 1; step < count && outcome.findings.empty() && !outcome.order_dependence; ++step) {
    const std::uint64_t seed = outcome.seed + step;
    const Device device = open_device(options, seed);
    Inputs inputs = job.inputs(device);
    inputs.restore();
    outcome.findings = launch(device, job.kernel(device), job.shape, inputs);
    if (!outcome.findings.empty()) {
      outcome.seed = seed;
    } else if (auto differences = expected.differences_from(inputs); exceeds(differences, tolerance)) {
      outcome.order_dependence = {seed, std::move(differences)};
    }
  }
}

}  // namespace

int run(const RunOptions& options) {
  const Job job(options);
  const std::uint64_t repeats = parse_count("--repeat", options.repeat);
  if (repeats == 0) throw UsageError("--repeat must be at least 1");
  Outcome outcome{.seed = parse_count("--seed", options.seed.value_or("0"))};
  options.files.check_writable();
  const Measuring measuring(options);
  const Device device = open_device(options, outcome.seed);
  const bool is_empty = job.shape.global[0] == 0 || job.shape.global[1] == 0 || job.shape.global[2] == 0;
  outcome.is_checked = device.backend() == Backend::sim && options.all_checks() != "none" && !is_empty;
  if (measuring.is_on() && device.backend() != Backend::sim)
    throw UsageError("--coverage, --counters and --html need the simulator; add --backend sim");
  const auto other = options.compare ? std::optional(Device::open(*options.compare)) : std::nullopt;
  const std::uint64_t seeds = parse_count("--seeds", options.seeds);
  if (seeds == 0) throw UsageError("--seeds must be at least 1");
  if (seeds > 1 && device.backend() != Backend::sim) throw UsageError("--seeds needs the simulator; add --backend sim");
  const std::uint64_t tolerance = parse_count("--ulp", options.ulp);
  Inputs inputs = job.inputs(device);
  if (options.save) make_folder(*options.save);

  const Output output(options.json);
  std::vector<double> times;
  std::optional<Kernel> kernel;
  while (times.size() < repeats && outcome.findings.empty()) {
    // A program's variables are inputs too, so each launch gets a new program. OpenCL C 1.2 has none.
    const double compile_seconds = seconds_of([&] {
      if (kernel && job.file.ends_with(".cl") && job.build.standard < "CL2.0") return;
      const Program program = job.program(device);
      if (times.empty()) fmt::print(stderr, "{}", program.log());
      kernel = program.kernel(job.name);
    });
    if (times.empty()) outcome.compile_seconds = compile_seconds;
    inputs.restore();
    times.push_back(seconds_of([&] { outcome.findings = launch(device, *kernel, job.shape, inputs); }));
    if (times.size() == 1) outcome.measures = measuring.collect();
  }
  outcome.kernel_seconds = median(times);
  try_seeds(options, job, seeds, tolerance, inputs, outcome);
  // A kernel with a defect could crash or hang real hardware.
  if (other && outcome.findings.empty()) outcome.comparison = compare_with(*other, device, job, inputs);
  outcome.differs =
      outcome.order_dependence || (outcome.comparison && exceeds(outcome.comparison->differences, tolerance));
  inputs.dump();
  output.report(outcome);
  if (options.save) inputs.save(*options.save);
  Verdict verdict{.program = job.file,
                  .launches = 1,
                  .seed = outcome.seed,
                  .program_status = outcome.differs ? 1 : 0,
                  .is_checked = outcome.is_checked,
                  .measures = std::move(outcome.measures)};
  for (const Finding& finding : outcome.findings) verdict.tally.add(finding);
  options.files.write(verdict);
  return verdict.exit_status();
}

}  // namespace simgpu::command
