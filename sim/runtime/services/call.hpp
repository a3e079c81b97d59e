/// The runtime's side of services.def.
#pragma once

#include <string>
#include <type_traits>

#include "abi/services.hpp"
#include "runtime/worker.hpp"

namespace simgpu::sim {

/// One call from compiled code.
struct Call {
  Worker& worker;
  ItemIndex item;
  SiteId site;
  bool ends_launch = false;

  [[nodiscard]] Occurrence at() const { return worker.occurrence(item, site); }
  [[nodiscard]] const Job& job() const { return worker.job; }
  [[nodiscard]] LaunchState& launch() const { return worker.launch; }
  [[nodiscard]] Report& report() const { return worker.report; }
  [[nodiscard]] WorkItemState& work_item() const { return worker.group().work_item(item); }
};

template <class Signature>
struct WithCall;
template <class Result, class... Parameters>
struct WithCall<Result(Parameters...)> {
  using Type = Result(Call&, Parameters...);
};

// A function whose types are not the table's leaves one of these undefined, and the library does not link.
namespace service {
#define SPECULATION_SERVICE(name, result, parameters, attributes)
#define SERVICE(name, result, parameters, attributes) WithCall<ServiceSignature<Service::name>::Type>::Type name;
#include "abi/services.def"
#undef SERVICE
}  // namespace service

/// Gives a service the signature that compiled code calls, and keeps exceptions out of that code.
template <auto function>
struct Adapter;

template <class Result, class... Args, Result (*function)(Call&, Args...)>
struct Adapter<function> {
  [[gnu::noinline]] static Result call(Worker* worker, std::uint32_t item, SiteId site, Args... args) {
    Call call{*worker, static_cast<ItemIndex>(item), site};
    try {
      if constexpr (std::is_void_v<Result>) {
        function(call, args...);
        if (!call.ends_launch) return;
      } else {
        const Result result = function(call, args...);
        if (!call.ends_launch) return result;
      }
    } catch (...) {
      worker->error = std::current_exception();
    }
    worker->abandon();
  }
};

/// Tries the usual case of `record_access` before it pays for a `Call`, since a correct kernel calls that all the time.
void record_access_quickly(Worker* worker, std::uint32_t item, SiteId site, void* race_shadow, std::uint64_t offset,
                           std::uint64_t size);

/// The same for `slot`, which code that keeps its pointers in structs calls for nearly every access.
std::uint64_t slot_quickly(Worker* worker, std::uint32_t item, SiteId site, std::uint64_t address);

template <auto function>
inline constexpr auto entry_of = &Adapter<function>::call;
template <>
inline constexpr auto entry_of<service::record_access> = &record_access_quickly;
template <>
inline constexpr auto entry_of<service::slot> = &slot_quickly;

/// Where the access lies on the host, or null after reporting it. `root` is the pointer that it was computed from.
std::byte* find_on_host(Call& call, const Access& access, std::uint64_t root);
/// The kernel's text at `address`, up to its end or to `limit` characters.
std::string read_text(Call& call, std::uint64_t address, std::size_t limit = std::string::npos);

}  // namespace simgpu::sim
