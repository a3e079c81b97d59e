// Preloaded into a process, this makes one function of the real ICD loader fail: MOCK_FAILURE="FUNCTION=STATUS".
#include <dlfcn.h>

#include <cstdlib>
#include <string>

namespace {

int status = 0;

int fail() { return status; }

void* fail_to_make_a_buffer(void* /*context*/, unsigned long /*flags*/, std::size_t /*bytes*/, void* /*host*/,
                            int* result) {
  *result = status;
  return nullptr;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" void* dlsym(void* library, const char* name) {
  const char* failure = std::getenv("MOCK_FAILURE");
  const std::string start = std::string(name) + '=';
  if (failure == nullptr || !std::string(failure).starts_with(start)) {
    return reinterpret_cast<decltype(&dlsym)>(::dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5"))(library, name);
  }
  status = std::stoi(failure + start.size());
  return start == "clCreateBuffer=" ? reinterpret_cast<void*>(fail_to_make_a_buffer) : reinterpret_cast<void*>(fail);
}
