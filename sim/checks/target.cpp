#include "checks/target.hpp"
#include "core/wording.hpp"

#include <fmt/format.h>

#include <cctype>
#include <vector>

namespace simgpu::sim {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::uint64_t element_size(const Target& target) { return target.element != nullptr ? target.element->size : 0; }

std::string extent(const Target& target) {
  const std::uint64_t each = element_size(target);
  if (each == 0) return counted(target.size, "byte");
  const std::string& type = target.element->name;
  if (target.size % each != 0) return fmt::format("{} of {}", counted(target.size, "byte"), type);
  const bool is_word = target.element->scalar.kind != ElementType::Kind::opaque && !type.ends_with("_t") &&
                       std::islower(static_cast<unsigned char>(type.front())) != 0 &&
                       std::islower(static_cast<unsigned char>(type.back())) != 0 && type.back() != 's';
  return is_word ? counted(target.size / each, type)
                 : fmt::format("{} of {}", counted(target.size / each, "element"), type);
}

std::string place_of(const Access& access, const Target& target) {
  const auto offset = static_cast<std::int64_t>(access.address - target.base);
  switch (target.kind) {
    case Target::Kind::null: return fmt::format("at byte {} from a null pointer", offset);
    case Target::Kind::wild: return fmt::format("at address {:#x}, which is in no buffer", access.address);
    case Target::Kind::foreign: return fmt::format("at address {:#x}, which belongs to another device", access.address);
    case Target::Kind::freed: return fmt::format("at byte {} of {}", offset, name_of(target));
    default: break;
  }
  const auto each = static_cast<std::int64_t>(element_size(target));
  const auto spelled = [&](std::int64_t bytes) {
    return each == 0 || bytes % each != 0 ? fmt::format("byte {}", bytes) : fmt::format("index {}", bytes / each);
  };
  if (!target.view) return fmt::format("at {} of {}", spelled(offset), name_of(target));
  const auto start = static_cast<std::int64_t>(target.view->first);
  return fmt::format("at {} of a view of {} that begins at {} of {}", spelled(offset - start),
                     extent({.size = target.view->second, .element = target.element}), spelled(start), name_of(target));
}

}  // namespace

std::string name_of(const Target& target) {
  using Kind = Target::Kind;
  if (target.kind == Kind::freed) {
    if (target.buffer_id == 0) return "memory that no longer exists";
    const std::string label = target.name.empty() ? "" : fmt::format(" (\"{}\")", target.name);
    return fmt::format("buffer {}{}, which has been destroyed or reallocated", target.buffer_id, label);
  }
  if (target.kind == Kind::buffer) {
    const std::string buffer = fmt::format("buffer {}", target.buffer_id);
    std::string details = extent(target);
    if (!target.parameter.empty()) details += fmt::format(", parameter `{}`", target.parameter);
    if (target.has_ended) details += ", freed";
    if (target.name.empty()) return fmt::format("{} ({})", buffer, details);
    return fmt::format("\"{}\" ({}, {})", target.name, buffer, details);
  }
  if (target.kind == Kind::heap) {
    return fmt::format("a block of the heap ({}, allocated at {}){}", extent(target), target.name,
                       target.has_ended ? ", which has been freed" : "");
  }
  std::string_view space = "private";
  if (target.kind == Kind::global) space = "global";
  if (target.kind == Kind::constant) space = "constant";
  if (target.kind == Kind::local) space = terms_of(target.language).local_memory;
  const std::string name = target.name.empty() ? "an unnamed value" : fmt::format("`{}`", target.name);
  return fmt::format("{} ({} memory, {}){}", name, space, extent(target),
                     target.has_ended ? " in a block that has ended, or has yet to start" : "");
}

std::string describe_access(AccessKind kind, const Access& access, const Target& target) {
  std::string_view verb = "atomic update";
  if (kind == AccessKind::read) verb = "read";
  if (kind == AccessKind::write) verb = "write";
  return fmt::format("{} of {} {}", verb, counted(access.size, "byte"), place_of(access, target));
}

void attach_target(Finding& finding, const Access& access, const Target& target) {
  if (!target.exists() && target.kind != Target::Kind::freed) return;
  finding.memory = {target.buffer_id, std::string(target.name), std::string(target.parameter), target.size,
                    static_cast<std::int64_t>(access.address - target.base)};
}

}  // namespace simgpu::sim
