#pragma once

#include <memory>

#include "core/backend.hpp"
#include "cuda/code.hpp"
#include "cuda/driver.hpp"

namespace simgpu::cuda {

class Program : public backend::Program, public std::enable_shared_from_this<Program> {
 public:
  Program(Context context, const DeviceProperties& device, Code code, Language language);
  ~Program() override;

  [[nodiscard]] const Interface& interface() const override { return code_.interface; }
  std::shared_ptr<backend::Kernel> kernel(const Signature& signature) override;
  std::shared_ptr<backend::Memory> variable(const DeviceVariable& variable) override;

 private:
  [[nodiscard]] const char* spelled(const std::string& symbol) const;

  Context context_;
  const DeviceProperties& device_;
  Code code_;
  std::map<std::string, std::string> refused_;
  Language language_;
  CUmod_st* module_ = nullptr;
};

}  // namespace simgpu::cuda
