// NVTX's C++ interface. As in nvToolsExt.h, it takes what it is given and does nothing.
#pragma once

#include <nvtx3/nvToolsExt.h>

namespace nvtx3 {
inline namespace v1 {

struct domain {
  struct global {};
};

template <class Name>
struct __Ignored {
  template <class... Arguments>
  __Ignored(const Arguments&...) {}
  ~__Ignored() {}

  template <class>
  static const __Ignored& get() {
    static const __Ignored one;
    return one;
  }
};

using rgb = __Ignored<struct __rgb>;
using argb = __Ignored<struct __argb>;
using color = __Ignored<struct __color>;
using category = __Ignored<struct __category>;
using message = __Ignored<struct __message>;
using payload = __Ignored<struct __payload>;
using event_attributes = __Ignored<struct __event_attributes>;
using range_handle = __Ignored<struct __range_handle>;

#define __SIMGPU_IN_DOMAIN(name)           \
  template <class Domain = domain::global> \
  using name##_in = __Ignored<Domain>;     \
  using name = name##_in<>;
__SIMGPU_IN_DOMAIN(scoped_range)
__SIMGPU_IN_DOMAIN(unique_range)
__SIMGPU_IN_DOMAIN(named_category)
__SIMGPU_IN_DOMAIN(registered_string)
#undef __SIMGPU_IN_DOMAIN

template <class Domain = domain::global, class... Arguments>
void mark_in(const Arguments&...) {}
template <class... Arguments>
void mark(const Arguments&...) {}
template <class... Arguments>
range_handle start_range(const Arguments&...) {
  return {};
}
inline void end_range(const range_handle&) {}

}  // namespace v1
}  // namespace nvtx3

#define NVTX3_FUNC_RANGE() ((void)0)
#define NVTX3_FUNC_RANGE_IN(Domain) ((void)0)
#define NVTX3_FUNC_RANGE_IF(condition) ((void)(condition))
#define NVTX3_FUNC_RANGE_IF_IN(Domain, condition) ((void)(condition))
