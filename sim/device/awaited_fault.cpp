#include "device/awaited_fault.hpp"

#include <unwind.h>

#include <cstring>

#include "report/outbox.hpp"

namespace simgpu::sim {
namespace {

/// It comes first, so that the `Fault` has another address than the whole exception, which is what `catch (...)` gets.
struct ExceptionStart {
  virtual ~ExceptionStart() = default;
};

class AwaitedFault : public ExceptionStart, public Fault {
 public:
  AwaitedFault(std::vector<Finding> all, const void* drafts_owner) : Fault(std::move(all)) {
    for (const Finding& finding : findings()) report::Outbox::get().draft(this, finding);
    report::Outbox::get().withdraw_drafts(drafts_owner);
  }

  AwaitedFault(const AwaitedFault&) = default;

  ~AwaitedFault() override {
    if (caught_as() != static_cast<const Fault*>(this)) {
      for (const Finding& finding : findings()) report::Outbox::get().publish(finding);
    }
    report::Outbox::get().withdraw_drafts(this);
  }

 private:
  /// What the last handler's parameter referred to. The Itanium C++ ABI keeps it, as `adjustedPtr`, just before the
  /// unwinder's header, which lies just before the exception.
  [[nodiscard]] const void* caught_as() const {
    const void* address = nullptr;
    std::memcpy(static_cast<void*>(&address),
                reinterpret_cast<const char*>(this) - sizeof(_Unwind_Exception) - sizeof address, sizeof address);
    return address;
  }
};

}  // namespace

void throw_awaited_fault(std::vector<Finding> findings, const void* drafts_owner) {
  throw AwaitedFault(std::move(findings), drafts_owner);
}

}  // namespace simgpu::sim
