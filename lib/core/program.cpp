#include <simgpu/program.hpp>

#include <algorithm>

#include "core/arguments.hpp"
#include "core/buffer_state.hpp"
#include "core/type_matching.hpp"

namespace simgpu {

using detail::Access;
using detail::KernelState;
using detail::ProgramState;

namespace {

/// A name without what may differ between two spellings of it.
std::string bare(std::string_view name) {
  std::string text(name);
  std::erase(text, ' ');
  return text.starts_with("::") ? text.substr(2) : text;
}

std::vector<std::string> names_of_kernels(const Interface& interface) {
  std::vector<std::string> names;
  names.reserve(interface.kernels.size());
  for (const Signature& kernel : interface.kernels) names.push_back(kernel.name);
  return names;
}

std::string listed(const std::vector<std::string>& names) {
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

std::string no_such_kernel(const ProgramState& program, std::string_view name) {
  return fmt::format("{} has no kernel {}; its kernels are: {}", program.source.options.name, name,
                     listed(names_of_kernels(program.backend->interface())));
}

/// Builds the source again, with a template instance that the first build did not name.
std::shared_ptr<backend::Program> instantiate(const ProgramState& program, std::string_view name) {
  check_name_expression(name);
  Source source = program.source;
  source.options.kernels = {std::string(name)};
  source.precompiled = nullptr;
  std::shared_ptr<backend::Program> instance;
  try {
    instance = program.device->backend->build(source);
  } catch (const Error& error) {
    const bool lacks_compiler = error.code() == Errc::unavailable && program.source.precompiled;
    if (error.code() != Errc::not_found && !lacks_compiler) throw;
    fail(Errc::not_found, "{}\n{}", no_such_kernel(program, name), error.what());
  }
  for (const DeviceVariable& variable : program.backend->interface().variables) {
    if (!variable.writable) continue;
    fail(Errc::invalid_argument,
         "kernel {} was not built with its program, so it would get its own copy of variable `{}`; add it to the build "
         "options: .kernels = {{\"{}\"}}",
         name, variable.name, name);
  }
  return instance;
}

}  // namespace

const Signature* find_kernel(const Interface& interface, std::string_view name) {
  const Signature* found = nullptr;
  const std::string wanted = bare(name);
  for (const Signature& kernel : interface.kernels) {
    const auto is_wanted = [&](const std::string& other) { return bare(other) == wanted; };
    if (kernel.symbol == name || std::ranges::any_of(kernel.aliases, is_wanted)) return &kernel;
    if (!is_wanted(kernel.name)) continue;
    if (found != nullptr) {
      fail(Errc::invalid_argument, "kernel {} is overloaded; name one by its symbol, such as {} or {}", name,
           found->symbol, kernel.symbol);
    }
    found = &kernel;
  }
  return found;
}

Program build_program(const Device& device, Source source) {
  auto state = std::make_shared<ProgramState>();
  state->device = Access::state(device);
  state->source = std::move(source);
  state->backend = state->device->backend->build(state->source);
  return Access::make<Program>(std::move(state));
}

Program Program::opencl(const Device& device, std::string_view source, const BuildOptions& options) {
  return build_program(device, make_source(Language::opencl, std::string(source), options));
}

Program Program::ptx(const Device& device, std::string_view text, const BuildOptions& options) {
  return build_program(device, make_ptx_source(std::string(text), options));
}

Program Program::cuda(const Device& device, std::string_view source, const BuildOptions& options) {
  return build_program(device, make_source(Language::cuda, std::string(source), options));
}

Kernel Program::kernel(std::string_view name) const {
  ProgramState& program = *Access::state(*this);
  std::unique_lock lock(program.building);
  if (const auto known = program.kernels.find(name); known != program.kernels.end()) {
    return Access::make<Kernel>(known->second);
  }
  auto owner = program.backend;
  const Signature* signature = find_kernel(owner->interface(), name);
  if (signature == nullptr && program.source.language == Language::cuda && !is_ptx(program.source.text)) {
    owner = instantiate(program, name);
    signature = find_kernel(owner->interface(), name);
  }
  if (signature == nullptr) throw Error(Errc::not_found, no_such_kernel(program, name));
  // Two spellings of one instance are one kernel, with one copy of its static variables.
  auto twin = program.kernels.find(signature->symbol);
  if (twin == program.kernels.end()) {
    lock.unlock();  // other threads may compile other kernels meanwhile
    auto built = owner->kernel(*signature);
    lock.lock();
    KernelState state{program.device, std::move(built), *signature, program.source.language};
    state.argument_count = find_viewers(state.signature);
    twin = program.kernels.emplace(signature->symbol, std::make_shared<KernelState>(std::move(state))).first;
  }
  const auto kernel = twin->second;
  program.kernels.emplace(name, kernel);
  return Access::make<Kernel>(kernel);
}

std::vector<std::string> Program::kernel_names() const {
  return names_of_kernels(Access::state(*this)->backend->interface());
}

detail::RawBuffer Program::find_variable(std::string_view name, ElementType type) const {
  const ProgramState& program = *Access::state(*this);
  std::vector<std::string> names;
  for (const DeviceVariable& variable : program.backend->interface().variables) {
    if (!variable.from_host) continue;
    names.push_back(variable.name);
    if (bare(variable.name) != bare(name)) continue;
    if (variable.size % type.size != 0 || !elements_agree(type, variable.element)) {
      fail(Errc::invalid_argument, "variable `{}` is {} bytes of {}, which cannot be used as elements of type {}", name,
           variable.size, variable.element.name, host_type_name(type));
    }
    return detail::borrow_buffer(program.device, program.backend->variable(variable), type, variable.size / type.size,
                                 0, {variable.name}, variable.writable);
  }
  fail(Errc::not_found, "{} has no variable {}; its variables are: {}", program.source.options.name, name,
       listed(names));
}

const std::string& Program::log() const { return Access::state(*this)->backend->interface().log; }

}  // namespace simgpu
