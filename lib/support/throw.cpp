// A C program under AddressSanitizer has no C++ library when it starts, so the sanitizer's own `__cxa_throw` has
// nothing to call, and aborts. The linker sends the throws of each shared library here, to go to that function by its
// version.
#include <dlfcn.h>

// A drop-in that is linked with the static library has it twice.
extern "C" [[noreturn, gnu::weak]] void throw_directly(void* exception, void* type,
                                                       void (*destroy)(void*)) asm("__wrap___cxa_throw");

void throw_directly(void* exception, void* type, void (*destroy)(void*)) {
  static const auto original =
      reinterpret_cast<decltype(&throw_directly)>(::dlvsym(RTLD_DEFAULT, "__cxa_throw", "CXXABI_1.3"));
  original(exception, type, destroy);
  __builtin_unreachable();
}
