#pragma once

#include <memory>

#include "core/backend.hpp"
#include "cuda/driver.hpp"

namespace simgpu::cuda {

class Kernel : public backend::Kernel {
 public:
  /// `program` keeps `function` loaded. The caller has made the context current.
  Kernel(std::shared_ptr<void> program, CUfunc_st* function, Signature signature, Language language,
         const DeviceProperties& device);

  [[nodiscard]] std::uintptr_t native() const override { return std::bit_cast<std::uintptr_t>(function_); }
  [[nodiscard]] std::size_t static_local_bytes() const override { return static_local_bytes_; }
  [[nodiscard]] std::size_t safe_group_size() const override { return safe_group_size_; }

  /// The caller has made the context current.
  void launch(const backend::Launch& launch, Stream stream) const;

 private:
  std::shared_ptr<void> program_;
  CUfunc_st* function_;
  Signature signature_;
  Language language_;
  std::size_t static_local_bytes_;
  std::size_t safe_group_size_;
};

}  // namespace simgpu::cuda
