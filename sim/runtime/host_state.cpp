#include "runtime/host_state.hpp"

#include <pthread.h>

#include <cfenv>
#include <exception>
#include <system_error>

#include "host/own_work.hpp"
#include "support/fail.hpp"

namespace simgpu::sim {
namespace {

constexpr std::size_t deep_stack_bytes = std::size_t{512} << 20;

struct KernelWork {
  const std::function<void()>& work;
  std::exception_ptr error{};
};

void* perform(void* argument) {
  KernelWork& task = *static_cast<KernelWork*>(argument);
  const OwnWork own;
  std::fenv_t callers{};
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  try {
    task.work();
  } catch (...) {
    task.error = std::current_exception();
  }
  std::fesetenv(&callers);
  return nullptr;
}

void perform_on_deep_stack(KernelWork& task) {
  pthread_attr_t attributes{};
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, deep_stack_bytes);
  pthread_t thread{};
  const int status = ::pthread_create(&thread, &attributes, perform, &task);
  ::pthread_attr_destroy(&attributes);
  if (status != 0) {
    fail(Errc::out_of_memory, "cannot start a thread with the {} bytes of stack that a recursive kernel needs: {}",
         deep_stack_bytes, std::generic_category().message(status));
  }
  ::pthread_join(thread, nullptr);
}

}  // namespace

void with_kernel_host_state(bool deep_stack, const std::function<void()>& work) {
  KernelWork task{work};
  if (deep_stack) {
    perform_on_deep_stack(task);
  } else {
    perform(&task);
  }
  if (task.error) std::rethrow_exception(task.error);
}

}  // namespace simgpu::sim
