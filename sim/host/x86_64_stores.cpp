#include "host/x86_64_stores.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/host_instructions.hpp"

namespace simgpu::sim::x86_64 {
namespace {

/// In the order of `Registers`.
constexpr auto register_names =
    std::to_array<std::string_view>({"r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rdi", "rsi", "rbp", "rbx",
                                     "rdx", "rax", "rcx", "rsp", "rip"});

std::uint64_t size_named(std::string_view word) {
  constexpr auto sizes = std::to_array<std::pair<std::string_view, std::uint64_t>>({{"byte", 1},
                                                                                    {"word", 2},
                                                                                    {"dword", 4},
                                                                                    {"qword", 8},
                                                                                    {"tbyte", 10},
                                                                                    {"xmmword", 16},
                                                                                    {"ymmword", 32},
                                                                                    {"zmmword", 64}});
  const auto* found = std::ranges::find(sizes, word, &decltype(sizes)::value_type::first);
  return found != sizes.end() ? found->second : 0;
}

/// Intel's syntax has the target first. These are the common instructions that only read their first operand.
bool only_reads(std::string_view mnemonic) {
  constexpr auto names = std::to_array<std::string_view>({"cmp", "test", "bt", "jmp", "call", "push", "nop", "mul",
                                                          "imul", "div", "idiv", "fld", "fild", "ldmxcsr", "fldcw"});
  return std::ranges::count(names, mnemonic) != 0 || mnemonic.starts_with("prefetch");
}

std::optional<std::uint64_t> number_in(std::string_view word) {
  const bool is_negative = word.starts_with('-');
  std::uint64_t value = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data() + (is_negative ? 1 : 0), end, value);
  return error == std::errc() && stop == end ? std::optional(is_negative ? -value : value) : std::nullopt;
}

}  // namespace

// The text is such as "lock xadd dword ptr [rax + 4*rcx - 8], edx".
std::optional<Store> Store::at(const void* code) {
  const auto* start = static_cast<const std::uint8_t*>(code);
  const auto instruction = compiler::disassemble(start);
  if (!instruction) return std::nullopt;
  constexpr std::uint8_t lock = 0xf0, repeat_unless_equal = 0xf2, repeat = 0xf3;
  const bool is_prefix =
      instruction->bytes == 1 && (*start == lock || *start == repeat_unless_equal || *start == repeat);
  auto store = is_prefix ? at(start + 1) : Store();
  if (!store) return std::nullopt;
  const std::string target = instruction->text.substr(0, instruction->text.find(','));
  if (const std::size_t open = target.find('['); open != std::string::npos && target.find("fs:") == std::string::npos) {
    std::istringstream before(target.substr(0, open)), address(target.substr(open + 1, target.find(']') - open - 1));
    std::string mnemonic, size;
    for (std::string word; before >> word && word != "ptr";) mnemonic = std::exchange(size, word);
    if (only_reads(mnemonic) || size_named(size) == 0) return store;
    store->size_ = size_named(size);
    for (std::string term, sign; address >> term; address >> sign) {
      if (!store->add_term(term, sign == "-")) return std::nullopt;
    }
  }
  // An address that is relative to the instruction counts from its end.
  if (std::ranges::count(store->terms_, std::size_t{REG_RIP}, &Term::register_index) != 0)
    store->displacement_ += instruction->bytes;
  return store;
}

bool Store::add_term(std::string_view term, bool is_negative) {
  if (const auto number = number_in(term)) {
    displacement_ += is_negative ? -*number : *number;
    return true;
  }
  const std::size_t times = term.find('*');
  const auto* name = std::ranges::find(register_names, term.substr(times + 1));
  const auto scale = times == std::string_view::npos ? 1 : number_in(term.substr(0, times));
  if (name == register_names.end() || !scale) return false;
  terms_.push_back({static_cast<std::size_t>(name - register_names.begin()), *scale});
  return true;
}

ByteRanges::Range Store::bytes(const Registers& registers) const {
  std::uint64_t address = displacement_;
  for (const auto [index, scale] : terms_) address += scale * static_cast<std::uint64_t>(registers.at(index));
  return {address, address + size_};
}

}  // namespace simgpu::sim::x86_64
