#include "jit/jit.hpp"

#include <llvm/ExecutionEngine/Orc/Debugging/DebuggerSupport.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>

#include <mutex>

#include "jit/expect.hpp"
#include "jit/host_code.hpp"
#include "runtime/service_addresses.hpp"

namespace simgpu::sim {
namespace {

namespace orc = llvm::orc;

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
