#include "cuda/program.hpp"

#include <array>

#include "cuda/kernel.hpp"
#include "cuda/memory.hpp"
#include "module/ptx_abi.hpp"
#include "support/fail.hpp"

namespace simgpu::cuda {

Program::Program(Context context, const DeviceProperties& device, Code code, Language language)
    : context_(context),
      device_(device),
      code_(std::move(code)),
      refused_(refused_kernels(code_.image)),
      language_(language) {
  constexpr int error_log = 5;
  constexpr int error_log_bytes = 6;
  std::array<char, 8192> log{};
  std::array options{error_log, error_log_bytes};
  std::array<void*, 2> values{log.data(), std::bit_cast<void*>(log.size() - 1)};
  const InContext current(context_);
  const int status =
      driver().load_module.status(&module_, code_.image.c_str(), options.size(), options.data(), values.data());
  if (status != success) fail_with(status, "loading the program", log.data());
  code_.image = {};
}

Program::~Program() {
  const InContext current(context_);
  driver().synchronize_context.attempt();  // its kernels may still be running
  driver().unload_module.attempt(module_);
}

const char* Program::spelled(const std::string& symbol) const {
  const auto other = code_.renamed.find(symbol);
  return (other != code_.renamed.end() ? other->second : symbol).c_str();
}

std::shared_ptr<backend::Kernel> Program::kernel(const Signature& signature) {
  if (const auto cause = refused_.find(signature.symbol); cause != refused_.end()) {
    fail(Errc::unsupported, "the GPU cannot run kernel {}: {}", signature.name, cause->second);
  }
  const InContext current(context_);
  CUfunc_st* function = nullptr;
  driver().function(&function, module_, spelled(signature.symbol));
  return std::make_shared<Kernel>(shared_from_this(), function, signature, language_, device_);
}

std::shared_ptr<backend::Memory> Program::variable(const DeviceVariable& variable) {
  const InContext current(context_);
  Pointer pointer = 0;
  driver().variable(&pointer, nullptr, module_, spelled(variable.symbol));
  return std::make_shared<Memory>(pointer, shared_from_this());
}

}  // namespace simgpu::cuda
