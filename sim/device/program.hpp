#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "abi/image.hpp"
#include "abi/texel_format.hpp"
#include "core/backend.hpp"
#include "device/memory.hpp"
#include "jit/build.hpp"
#include "jit/jit.hpp"
#include "module/module.hpp"
#include "report/measure_files.hpp"
#include "runtime/speculation/speculation.hpp"

namespace simgpu::sim {

/// One tier of a kernel, ready to run.
struct KernelBuild {
  KernelImage image;
  std::vector<Allocation*> variables;  ///< The memory of each of the image's that is the program's.
  LoadedCode code;
  report::SharedCounts shared_counts;  ///< Where its measures go, if the command collects them.
};

class Program : public backend::Program, public std::enable_shared_from_this<Program> {
 public:
  /// The addresses of the variables that live on the host, by symbol.
  using HostVariables = std::map<std::string, std::byte*>;

  Program(Machine& machine, Module module, HostVariables on_host = {});

  [[nodiscard]] const Interface& interface() const override { return module_.interface; }
  [[nodiscard]] const Settings& settings() const { return machine_.settings; }
  [[nodiscard]] Language language() const { return module_.language; }
  std::shared_ptr<backend::Kernel> kernel(const Signature& signature) override;
  std::shared_ptr<backend::Memory> variable(const DeviceVariable& variable) override;
  /// A kernel that cannot be speculated on is exact, whatever the `tier`.
  std::shared_ptr<const KernelBuild> build(const Signature& signature, Tier tier,
                                           const std::vector<TexelFormat>& formats = {}, bool rehearses = false);
  /// The first half of `build`, for the optimised tier, on a thread of its own.
  [[nodiscard]] std::future<KernelImage> start_optimizing(const Signature& signature) const;
  /// The second half.
  std::shared_ptr<const KernelBuild> load(const Signature& signature, KernelImage image, bool rehearses = false);

 private:
  [[nodiscard]] const std::optional<std::string>& measures_folder(bool rehearses) const;
  [[nodiscard]] BuildMode mode_for(Tier tier, const std::vector<TexelFormat>& formats, bool rehearses) const;
  const ProgramImage& image();
  /// Makes the variable, and those that its first value points to, on first use.
  Memory& memory_of(std::uint32_t variable);

  Machine& machine_;
  Module module_;
  HostVariables on_host_;
  std::optional<ProgramImage> image_;
  std::map<std::uint32_t, Memory> variables_;
};

class Kernel : public backend::Kernel {
 public:
  Kernel(std::shared_ptr<Program> program, Signature signature);

  [[nodiscard]] std::size_t static_local_bytes() const override { return first_->image.local_bytes; }
  [[nodiscard]] std::size_t private_bytes() const override { return first_->image.private_bytes; }
  [[nodiscard]] const std::string& name() const { return signature_.name; }

  [[nodiscard]] bool may_write(std::size_t parameter) const {
    return first_->image.parameter_usage[parameter].is_written;
  }
  /// Whether it has a loop that waits for a flag.
  [[nodiscard]] bool polls() const {
    return std::ranges::count(first_->image.sites, sync_yield, &Site::operation) != 0;
  }
  /// Whether it may reach memory that no argument or variable names.
  [[nodiscard]] bool follows_pointers() const { return first_->image.other_usage.is_used; }
  /// Whether it, or a child of it, may share a flag with the host.
  [[nodiscard]] bool may_signal() const { return first_->image.may_signal || first_->image.launches_children; }

  // For these, the caller holds the machine's lock.
  [[nodiscard]] QueuedLaunch prepare(Machine& machine, const backend::Launch& launch) const;
  /// Whether the launch will have to wait for the optimiser.
  [[nodiscard]] bool needs_optimizing(const QueuedLaunch& launch) const;
  /// Does that for all of them at once. What fails is thrown when that kernel runs.
  static void optimize(std::span<const Kernel* const> kernels);
  /// With `footprints`, it notes there which bytes it touches.
  [[nodiscard]] std::vector<Finding> run(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                         const LaunchObserver& observer) const;
  /// The same, but the launches that it makes are only noted.
  [[nodiscard]] std::vector<Finding> run_grid(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                              const LaunchObserver& observer, Children* children) const;
  [[nodiscard]] const Interface& interface() const { return program_->interface(); }
  /// The kernel of that index in the same program.
  [[nodiscard]] std::shared_ptr<backend::Kernel> relative(std::size_t index) const;

 private:
  /// The kernel for one choice of its images' formats, for real launches or for rehearsals.
  struct Variant {
    std::shared_ptr<const KernelBuild> latest;
    SpeculationHistory history{};
    std::future<KernelImage> optimized{};  ///< It is ready, if it is valid.
  };

  /// One grid, and whom it tells of what it does.
  struct Run {
    Machine& machine;
    const QueuedLaunch& launch;
    std::span<Allocation* const> buffers;
    Footprints* footprints;
    const LaunchObserver& observer;
    Children* children = nullptr;
    ScratchCopies* copies = nullptr;
  };

  /// Tries speculative code first, if the kernel has any.
  [[nodiscard]] std::vector<Finding> run_tiers(const Run& run) const;
  /// Counts the grid's traffic, and changes nothing. Returns why not, if it cannot.
  [[nodiscard]] std::optional<std::string> rehearse(const Run& run) const;
  /// As `BuildMode::formats`.
  [[nodiscard]] std::vector<TexelFormat> formats_of(const QueuedLaunch& launch) const;
  /// Whether the argument is a `DevicePointer`.
  [[nodiscard]] bool is_address(std::size_t parameter, const QueuedLaunch& launch) const;

  std::shared_ptr<Program> program_;
  Signature signature_;
  std::shared_ptr<const KernelBuild> first_;
  // The machine's lock guards these.
  mutable std::map<std::pair<std::vector<TexelFormat>, bool>, Variant> variants_;
  mutable std::optional<std::string> rehearsal_refusal_;
  mutable std::map<std::size_t, std::shared_ptr<backend::Kernel>> relatives_;
};

}  // namespace simgpu::sim
