// The device code that other compilers make.
#include "compiler/from_ptx/module/module.hpp"
#include "core/source.hpp"
#include "dropin/cuda/objects/fat_binary.hpp"
#include "target.hpp"

namespace simgpu::fuzz {

void whole_ptx(std::string_view bytes) {
  may_refuse<Error>([&] { ptx::translate_module(make_ptx_source(std::string(bytes), {})); });
}

void fat_binary(std::string_view bytes) {
  may_refuse<Error>([&] { cudart::ptx_in(bytes); });
}

}  // namespace simgpu::fuzz
