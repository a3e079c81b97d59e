// A math library's call as a command, whose reads and writes are checked as a kernel's are.
#include <fmt/format.h>

#include "device/commands.hpp"
#include "device/memory.hpp"
#include "report/outbox.hpp"

namespace simgpu::sim {
namespace {

/// `bytes.end` if there is none.
std::size_t first_uninitialized(Allocation& allocation, ByteRanges::Range bytes) {
  if (allocation.has_poison()) return allocation.poisoned_words().find(bytes.begin, bytes.end);
  if (allocation.is_on_host || allocation.definedness.covers(bytes.begin, bytes.end - bytes.begin)) return bytes.end;
  while (allocation.definedness.covers(bytes.begin, 1)) ++bytes.begin;
  return bytes.begin;
}

class CheckedMemory : public backend::ComputeMemory {
 public:
  explicit CheckedMemory(const Running& running) : running_(running) {}

  void read(std::byte* target, const backend::Place& source, const backend::Box& box, std::string_view name) override {
    running_.visit(AccessKind::read, source, box);
    Memory::of(source).read(target, backend::Pitches::of(box), source, box);
    Allocation& allocation = Memory::of(source).allocation();
    if (has_reported_ || !running_.machine.reports(Finding::Kind::uninitialized)) return;
    for (const ByteRanges::Range row : ByteRanges(source.offset, source.pitches, box)) {
      const std::size_t first = first_uninitialized(allocation, row);
      if (first == row.end) continue;
      const Target buffer = allocation.target();
      Finding finding{.kind = Finding::Kind::uninitialized,
                      .message = fmt::format("reads `{}` at byte {} of {}, which nothing has written", name, first,
                                             name_of(buffer))};
      attach_target(finding, {buffer.base + first, 0}, buffer);
      return report(std::move(finding));
    }
  }

  void write(const backend::Place& target, const std::byte* source, const backend::Box& box) override {
    running_.visit(AccessKind::write, target, box);
    Memory::of(target).write(target, source, backend::Pitches::of(box), box);
  }

  void report(Finding finding) override {
    has_reported_ = true;
    finding.message = fmt::format("{} {}", running_.command.name, finding.message);
    finding.subject = running_.command.name;
    running_.command.trace->place(finding);
    running_.machine.findings.add(std::move(finding));
  }

 private:
  const Running& running_;
  bool has_reported_ = false;
};

}  // namespace

void run_compute(const commands::Compute& compute, const Running& running) {
  CheckedMemory memory(running);
  compute.work(memory);
  report::Outbox::get().launches().count_end(running.machine.addresses.checked());
}

}  // namespace simgpu::sim
