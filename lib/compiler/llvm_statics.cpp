#include "compiler/llvm_statics.hpp"

#include <dlfcn.h>
#include <link.h>
#include <llvm/Support/ErrorHandling.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace simgpu::compiler {
namespace {

struct Deferred {
  void (*destroy)(void*);
  void* object;
  Deferred* earlier;
};

std::atomic<Deferred*> latest;

int defer(void (*destroy)(void*), void* object, void* /*library*/) {
  auto* added = new Deferred{destroy, object, latest};
  while (!latest.compare_exchange_weak(added->earlier, added)) {
  }
  return 0;
}

const link_map* library_of(const void* address) {
  Dl_info info;
  void* library = nullptr;
  ::dladdr1(address, &info, &library, RTLD_DL_LINKMAP);
  return static_cast<const link_map*>(library);
}

/// Where the library keeps the address of another library's function, or null.
void** slot_of(const link_map& library, std::string_view function) {
  std::map<ElfW(Sxword), ElfW(Xword)> dynamic;
  for (const ElfW(Dyn)* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry)
    dynamic[entry->d_tag] = entry->d_un.d_val;
  const auto* symbols = std::bit_cast<const Elf64_Sym*>(dynamic[DT_SYMTAB]);
  const auto* names = std::bit_cast<const char*>(dynamic[DT_STRTAB]);
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
    for (const Elf64_Rela& relocation :
         std::span(std::bit_cast<const Elf64_Rela*>(dynamic[table]), dynamic[bytes] / sizeof(Elf64_Rela))) {
      if (names + symbols[ELF64_R_SYM(relocation.r_info)].st_name == function)
        return std::bit_cast<void**>(library.l_addr + relocation.r_offset);
    }
  }
  return nullptr;
}

}  // namespace

LlvmStatics::LlvmStatics() noexcept {
  const link_map* llvm = library_of(reinterpret_cast<const void*>(&llvm::remove_fatal_error_handler));
  if (llvm == library_of(&latest)) return;  // it is linked in statically
  void** slot = slot_of(*llvm, "__cxa_atexit");
  const auto page = std::bit_cast<std::uintptr_t>(slot) & -static_cast<std::uintptr_t>(::getpagesize());
  if (slot == nullptr || ::mprotect(std::bit_cast<void*>(page), 1, PROT_READ | PROT_WRITE) != 0) return;
  slot_ = slot;
  original_ = std::exchange(*slot_, reinterpret_cast<void*>(&defer));
}

LlvmStatics::~LlvmStatics() {
  if (slot_ != nullptr) *slot_ = original_;
  for (Deferred* each = latest.exchange(nullptr); each != nullptr;) {
    const std::unique_ptr<Deferred> done(std::exchange(each, each->earlier));
    done->destroy(done->object);
  }
}

}  // namespace simgpu::compiler
