#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "abi/image.hpp"
#include "core/backend.hpp"
#include "device/memory.hpp"
#include "jit/jit.hpp"
#include "module/module.hpp"

namespace simgpu::sim {

class Program : public backend::Program, public std::enable_shared_from_this<Program> {
 public:
  /// The addresses of the variables that live on the host, by symbol.
  using HostVariables = std::map<std::string, std::byte*>;

  /// Only with `on_host`, even an empty one, can its kernels use the host's memory.
  Program(Machine& machine, Module module, std::optional<HostVariables> on_host = {})
      : machine_(machine), module_(std::move(module)), on_host_(std::move(on_host)) {}

  [[nodiscard]] const Interface& interface() const override { return module_.interface; }
  [[nodiscard]] const Settings& settings() const { return machine_.settings; }
  [[nodiscard]] Language language() const { return module_.language; }
  std::shared_ptr<backend::Kernel> kernel(const Signature& signature) override;
  std::shared_ptr<backend::Memory> variable(const DeviceVariable& variable) override;

 private:
  const ProgramImage& image();
  /// Makes the variable, and those that its first value points to, on first use.
  Memory& memory_of(std::uint32_t variable);

  Machine& machine_;
  Module module_;
  std::optional<HostVariables> on_host_;
  std::optional<ProgramImage> image_;
  std::map<std::uint32_t, Memory> variables_;
};

class Kernel : public backend::Kernel {
 public:
  /// `variables` has the memory of each of the image's variables that is the program's.
  Kernel(std::shared_ptr<Program> program, Signature signature, KernelImage image, std::vector<Allocation*> variables);

  [[nodiscard]] std::size_t static_local_bytes() const override { return image_.local_bytes; }
  [[nodiscard]] std::size_t private_bytes() const override { return image_.private_bytes; }
  [[nodiscard]] const std::string& name() const { return signature_.name; }

  [[nodiscard]] bool may_write(std::size_t parameter) const { return image_.parameter_usage[parameter].is_written; }
  /// Whether it has a loop that waits for a flag.
  [[nodiscard]] bool polls() const { return std::ranges::count(image_.sites, sync_yield, &Site::operation) != 0; }

  // For these two, the caller holds the machine's lock.
  [[nodiscard]] QueuedLaunch prepare(const Machine& machine, const backend::Launch& launch) const;
  /// With `footprints`, it notes there which bytes it touches.
  [[nodiscard]] std::vector<Finding> run(Machine& machine, const QueuedLaunch& launch, Footprints* footprints,
                                         const LaunchObserver& observer) const;

 private:
  /// Whether the argument is a `DevicePointer`.
  [[nodiscard]] bool is_address(std::size_t parameter, const QueuedLaunch& launch) const;

  std::shared_ptr<Program> program_;
  Signature signature_;
  KernelImage image_;
  std::vector<Allocation*> variables_;
  LoadedCode code_;
};

}  // namespace simgpu::sim
