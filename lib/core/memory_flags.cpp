#include <simgpu/memory_flags.hpp>

#include <array>
#include <bit>
#include <ostream>

#include "core/buffer_state.hpp"

namespace simgpu {
namespace {

constexpr std::array<std::string_view, 10> flag_names{"read_write",     "write_only",    "read_only", "use_host_ptr",
                                                      "alloc_host_ptr", "copy_host_ptr", "",          "host_write_only",
                                                      "host_read_only", "host_no_access"};

}  // namespace

std::string to_string(MemoryFlags flags) {
  std::vector<std::string> names;
  for (auto rest = static_cast<std::uint32_t>(flags); rest != 0; rest &= rest - 1) {
    const auto bit = static_cast<std::size_t>(std::countr_zero(rest));
    const bool known = bit < flag_names.size() && !flag_names.at(bit).empty();
    names.push_back(known ? std::string(flag_names.at(bit)) : fmt::format("{:#x}", 1U << bit));
  }
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, "|"));
}

std::ostream& operator<<(std::ostream& out, MemoryFlags flags) { return out << to_string(flags); }

void detail::check_flags(MemoryFlags flags) {
  using enum MemoryFlags;
  MemoryFlags known{};
  for (const MemoryFlags group : {read_write | read_only | write_only, use_host_ptr | alloc_host_ptr,
                                  use_host_ptr | copy_host_ptr, host_access_flags}) {
    known |= group;
    if (std::popcount(static_cast<std::uint32_t>(flags & group)) < 2) continue;
    fail(Errc::invalid_argument, "a buffer's flags {} contradict each other; keep one of them",
         to_string(flags & group));
  }
  if (!has(known, flags)) fail(Errc::invalid_argument, "{} is none of a buffer's flags", to_string(flags & ~known));
}

}  // namespace simgpu
