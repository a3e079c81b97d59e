// The device code that other compilers make.
#include "compiler/from_ptx/module/module.hpp"
#include "core/source.hpp"
#include "dropin/cuda/objects/fat_binary.hpp"
#include "support/c_lexer.hpp"
#include "target.hpp"

namespace simgpu::fuzz {

void whole_ptx(std::string_view bytes) {
  may_refuse<Error>([&] { ptx::translate_module(make_ptx_source(std::string(bytes), {})); });
}

void fat_binary(std::string_view bytes) {
  may_refuse<Error>([&] { cudart::ptx_in(bytes); });
}

/// Every token is a part of the source, after the one before it.
void c_source(std::string_view bytes) {
  const char* end = bytes.data();
  for (const CToken& token : lex_c(bytes)) {
    SIMGPU_REQUIRE(!token.text.empty() && token.text.data() >= end);
    end = token.text.data() + token.text.size();
  }
  SIMGPU_REQUIRE(end <= bytes.data() + bytes.size());
  for (const CToken& header : includes_in(bytes).names) SIMGPU_REQUIRE(header.name().size() + 2 == header.text.size());
}

}  // namespace simgpu::fuzz
