#include "jit/jit.hpp"

#include <dlfcn.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include <array>
#include <bit>
#include <mutex>

#include "jit/expect.hpp"
#include "jit/host_code.hpp"
#include "runtime/service_addresses.hpp"

namespace simgpu::sim {
namespace {

namespace orc = llvm::orc;

/// A bfloat16 is returned in the low bits of the register that a float is returned in.
template <class Real>
float round_to_bfloat(Real real) {
  llvm::APFloat value(real);
  bool is_inexact = false;
  value.convert(llvm::APFloat::BFloat(), llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  return std::bit_cast<float>(static_cast<std::uint32_t>(value.bitcastToAPInt().getZExtValue()));
}

__uint128_t multiply_signed(__uint128_t a, __uint128_t b, int* overflows) {
  const auto wide = [](__uint128_t bits) {
    return llvm::APInt(128, std::bit_cast<std::array<std::uint64_t, 2>>(bits));
  };
  bool is_too_large = false;
  static_cast<void>(wide(a).smul_ov(wide(b), is_too_large));
  *overflows = is_too_large ? 1 : 0;
  return a * b;
}

/// Supplies the functions that the code generator calls for what the processor has no instruction for.
void add_helpers(orc::LLJIT& engine) {
  orc::JITDylib& library = engine.getMainJITDylib();
  // The JIT itself looks only in the global scope, which lacks these if a C program has loaded simgpu with `dlopen`.
  for (const char* name : {"libm.so.6", "libgcc_s.so.1"}) {
    if (void* handle = ::dlopen(name, RTLD_NOW | RTLD_LOCAL))
      library.addGenerator(
          std::make_unique<orc::DynamicLibrarySearchGenerator>(llvm::sys::DynamicLibrary(handle), '\0'));
  }
  const auto symbol = [](auto* function) {
    return orc::ExecutorSymbolDef(orc::ExecutorAddr::fromPtr(function),
                                  llvm::JITSymbolFlags::Exported | llvm::JITSymbolFlags::Callable);
  };
  // libgcc has the first two since GCC 13, and never the last.
  expect(
      library.define(orc::absoluteSymbols({{engine.mangleAndIntern("__truncsfbf2"), symbol(&round_to_bfloat<float>)},
                                           {engine.mangleAndIntern("__truncdfbf2"), symbol(&round_to_bfloat<double>)},
                                           {engine.mangleAndIntern("__muloti4"), symbol(&multiply_signed)}})));
}

struct Jit {
  Jit() {
    initialize_host_target();
    engine = expect(orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create());
    orc::SymbolMap symbols;
    for (std::size_t i = 0; i < service_table.size(); ++i) {
      symbols[engine->mangleAndIntern(service_table.at(i).symbol)] = {
          orc::ExecutorAddr(address_of(static_cast<Service>(i))),
          llvm::JITSymbolFlags::Exported | llvm::JITSymbolFlags::Callable};
    }
    expect(engine->getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))));
    add_helpers(*engine);
  }

  std::mutex mutex;
  std::unique_ptr<orc::LLJIT> engine;
  std::uint64_t libraries = 0;
  bool tells_gdb = false;
};

/// Never destroyed, since a kernel in a static variable may be destroyed at any point of the exit.
Jit& jit() {
  static Jit& instance = *new Jit;
  return instance;
}

orc::JITDylib* new_library() {
  const std::scoped_lock lock(jit().mutex);
  return &expect(jit().engine->createJITDylib("kernel " + std::to_string(++jit().libraries)));
}

void remove_library(orc::JITDylib* library) {
  const std::scoped_lock lock(jit().mutex);
  llvm::consumeError(jit().engine->getExecutionSession().removeJITDylib(*library));
}

}  // namespace

LoadedCode::LoadedCode(std::string_view object, bool debug) : library_(new_library(), remove_library) {
  const std::scoped_lock lock(jit().mutex);
  orc::LLJIT& engine = *jit().engine;
  if (debug && !std::exchange(jit().tells_gdb, true)) expect(orc::enableDebuggerSupport(engine));
  library_->addToLinkOrder(engine.getMainJITDylib());
  expect(engine.addObjectFile(*library_, llvm::MemoryBuffer::getMemBufferCopy(object)));
  entry_ = expect(engine.lookup(*library_, entry_symbol)).toPtr<Entry>();
}

}  // namespace simgpu::sim
