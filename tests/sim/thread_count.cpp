#include "sim/thread_count.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <atomic>

#include "support/support.hpp"

namespace {

std::atomic<std::uint64_t> thread_count = 0;

}  // namespace

std::uint64_t simgpu::test::threads_started_by(const std::function<void()>& work) {
  const std::uint64_t before = thread_count;
  captured(stderr, work);  // on a terminal, one more thread would show a launch's progress
  return thread_count - before;
}

// The program's own definition comes before the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                              void* argument) noexcept {
  ++thread_count;
  return reinterpret_cast<decltype(&pthread_create)>(::dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, body,
                                                                                           argument);
}
