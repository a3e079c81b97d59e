#include "run.hpp"

#include <fmt/format.h>
#include <simgpu/sim.hpp>

#include <algorithm>
#include <chrono>

#include "npy.hpp"
#include "output.hpp"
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
  sim::Options settings{.seed = seed, .checks = options.checks, .suppress = options.rules()};
  if (options.profile) settings.profile = sim::Profile::find(*options.profile);
  if (options.max_steps) settings.max_steps = parse_count("--max-steps", *options.max_steps);
  return sim::open(settings);
}

BuildOptions build_options(const RunOptions& options) {
  BuildOptions build = options.build.options();
  if (options.kernel.find('<') != std::string::npos) build.kernels = {options.kernel};
  return build;
}

/// The arguments, and the buffers behind them.
class Inputs {
 public:
  Inputs(const Device& device, const std::vector<std::string>& words) {
    for (std::size_t position = 0; position < words.size(); ++position) {
      Word word = parse_word(words[position], position, device.properties().max_allocation_bytes);
      if (auto* described = std::get_if<BufferWord>(&word)) {
        auto buffer = Buffer<std::byte>::uninitialized(device, described->size_bytes, {.label = described->label});
        arguments_.emplace_back(buffer);
        buffers_.push_back({position, std::move(described->contents), std::move(buffer)});
      } else {
        arguments_.push_back(std::get<Argument>(word));
      }
    }
  }

  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }

  void restore() {
    for (Entry& entry : buffers_) {
      if (!entry.contents.bytes.empty()) entry.buffer.store(entry.contents.bytes);
    }
  }

  /// What a kernel leaves unwritten must compare equal, so each buffer starts as one that is new on `simulator`.
  void start_as_on(const Device& simulator) {
    for (Entry& entry : buffers_)
      entry.buffer.copy_from(Buffer<std::byte>::uninitialized(simulator, entry.buffer.size()));
  }

  void save(const fs::path& folder) const {
    for (const Entry& entry : buffers_) write_npy(folder / fmt::format("arg{}.npy", entry.position), entry.result());
  }

  [[nodiscard]] std::vector<Difference> differences_from(const Inputs& other) const {
    std::vector<Difference> differences;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      Difference difference = compare(buffers_[i].position, buffers_[i].result(), other.buffers_[i].result());
      if (difference.count != 0) differences.push_back(std::move(difference));
    }
    return differences;
  }

 private:
  struct Entry {
    std::size_t position;
    Array contents;
    Buffer<std::byte> buffer;

    [[nodiscard]] Array result() const { return {contents.type, contents.shape, buffer.to_vector()}; }
  };

  std::vector<Argument> arguments_;
  std::vector<Entry> buffers_;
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

Kernel kernel_for(const Device& device, const RunOptions& options) {
  return Program::from_file(device, options.file, build_options(options)).kernel(options.kernel);
}

Comparison compare_with(const Device& device, const Device& simulator, const RunOptions& options,
                        const Inputs& simulated) {
  Inputs inputs(device, options.arguments);
  inputs.start_as_on(simulator);
  inputs.restore();
  kernel_for(device, options).launch(shape_of(options), inputs.arguments());
  return {device.properties().name, simulated.differences_from(inputs)};
}

bool exceeds(const std::vector<Difference>& differences, std::uint64_t tolerance) {
  return std::ranges::any_of(differences,
                             [&](const Difference& each) { return !each.is_real || each.ulp > tolerance; });
}

/// Goes on from the first seed, which has left `expected`, until one has findings or other results.
void try_seeds(const RunOptions& options, std::uint64_t count, std::uint64_t tolerance, const Inputs& expected,
               Outcome& outcome) {
  for (std::uint64_t step = 1; step < count && outcome.findings.empty() && !outcome.order_dependence; ++step) {
    const std::uint64_t seed = outcome.seed + step;
    const Device device = open_device(options, seed);
    Inputs inputs(device, options.arguments);
    inputs.restore();
    outcome.findings = launch(device, kernel_for(device, options), shape_of(options), inputs);
    if (!outcome.findings.empty()) {
      outcome.seed = seed;
    } else if (auto differences = expected.differences_from(inputs); exceeds(differences, tolerance)) {
      outcome.order_dependence = {seed, std::move(differences)};
    }
  }
}

}  // namespace

int run(const RunOptions& options) {
  const Launch shape = shape_of(options);
  const std::uint64_t repeats = parse_count("--repeat", options.repeat);
  if (repeats == 0) throw UsageError("--repeat must be at least 1");
  Outcome outcome{.seed = parse_count("--seed", options.seed.value_or("0"))};
  const Device device = open_device(options, outcome.seed);
  const auto other = options.compare ? std::optional(Device::open(*options.compare)) : std::nullopt;
  const std::uint64_t seeds = parse_count("--seeds", options.seeds);
  if (seeds == 0) throw UsageError("--seeds must be at least 1");
  if (seeds > 1 && device.backend() != Backend::sim) throw UsageError("--seeds needs the simulator; add --backend sim");
  const std::uint64_t tolerance = parse_count("--ulp", options.ulp);
  Inputs inputs(device, options.arguments);
  if (options.save) make_folder(*options.save);

  const Output output(options.json);
  std::vector<double> times;
  std::optional<Kernel> kernel;
  while (times.size() < repeats && outcome.findings.empty()) {
    // A program's variables are inputs too, so each launch gets a new program. OpenCL C has none.
    const double compile_seconds = seconds_of([&] {
      if (kernel && options.file.ends_with(".cl")) return;
      const Program program = Program::from_file(device, options.file, build_options(options));
      if (times.empty()) fmt::print(stderr, "{}", program.log());
      kernel = program.kernel(options.kernel);
    });
    if (times.empty()) outcome.compile_seconds = compile_seconds;
    inputs.restore();
    times.push_back(seconds_of([&] { outcome.findings = launch(device, *kernel, shape, inputs); }));
  }
  outcome.kernel_seconds = median(times);
  try_seeds(options, seeds, tolerance, inputs, outcome);
  // A kernel with a defect could crash or hang real hardware.
  if (other && outcome.findings.empty()) outcome.comparison = compare_with(*other, device, options, inputs);
  output.report(outcome);
  if (options.save) inputs.save(*options.save);
  const bool differs =
      outcome.order_dependence || (outcome.comparison && exceeds(outcome.comparison->differences, tolerance));
  return outcome.findings.empty() && !differs ? 0 : 1;
}

}  // namespace simgpu::command
