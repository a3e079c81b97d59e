#include "device/forbidden_bytes.hpp"

#include <fmt/format.h>

namespace simgpu::sim {

Finding ForbiddenBytes::finding(const Guard::Touch& touch) const {
  const char* verb = touch.writes ? "writes" : "reads";
  Finding made{.kind = kind,
               .message = fmt::format("the host {} byte {} of {}", touch.trace ? verb : "has changed",
                                      static_cast<std::int64_t>(touch.address - start), what),
               .subject = fmt::format("the host {}, {}", verb, subject)};
  if (touch.trace) touch.trace->place(made);
  if (!command) return made;
  if (command->launched_at) made.kernel = command->name;
  made.other = command->line();
  command->add_as_party(made);
  if (made.where.line == 0) made.where = std::exchange(made.other, {}).value_or(SourceLocation{});
  return made;
}

Guard::Listener ForbiddenBytes::listener(Machine& machine) && {
  return [&machine, own = std::move(*this)](const Guard::Touch& touch) {
    machine.mutex.run_or_defer([&machine, own, touch] { machine.findings.add(own.finding(touch)); });
  };
}

}  // namespace simgpu::sim
