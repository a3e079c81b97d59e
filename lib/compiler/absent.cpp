// Stands in for the compiler in a build without it.
#include "compiler/compiler.hpp"
#include "support/fail.hpp"

namespace simgpu::compiler {
namespace {

[[noreturn]] void fail_absent() {
  fail(Errc::unavailable,
       "this build of simgpu has no compiler (see the Meson option `compiler`); load a module that `simgpu compile` "
       "made with every kernel that is needed, for this GPU's architecture or an earlier one");
}

}  // namespace

Module compile(const Source& /*source*/) { fail_absent(); }

std::string make_ptx(const Module& /*module*/, const std::string& /*architecture*/) { fail_absent(); }

}  // namespace simgpu::compiler
