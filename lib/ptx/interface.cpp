#include "ptx/interface.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <sstream>

namespace simgpu::cuda {
namespace {

using Words = std::vector<std::string>;

/// Up to any first value.
Words words_of(std::string line) {
  line.resize(std::min(line.find_first_of("=/"), line.size()));
  std::ranges::replace_if(line, [](char c) { return std::string_view("(),;").find(c) != std::string_view::npos; }, ' ');
  std::istringstream stream(line);
  Words words;
  for (std::string word; stream >> word;) {
    if (word != ".visible" && word != ".weak") words.push_back(word);
  }
  return words;
}

/// The name without a function's return type and parameters.
std::string name_of(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name = text ? text.get() : symbol;
  if (name.starts_with("void ")) name.erase(0, 5);
  for (int depth = name.ends_with(')') ? 0 : -1; depth >= 0 && !name.empty(); name.pop_back()) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    if (depth == 0) depth = -1;
  }
  return without_anonymous_namespaces(std::move(name));
}

/// Of a declaration such as `.param .align 8 .b8 name[24]`.
DataType type_of(const Words& words) {
  const auto is_type = [](const std::string& word) {
    return word.size() > 2 && word[0] == '.' && std::isdigit(word[2]) != 0;
  };
  const auto type = std::ranges::find_if(words, is_type);
  std::size_t size = type != words.end() ? std::strtoul(type->c_str() + 2, nullptr, 10) / 8 : 0;
  const std::size_t bracket = words.back().find('[');
  if (bracket != std::string::npos) size *= std::strtoul(words.back().c_str() + bracket + 1, nullptr, 10);
  if (type != words.end() && (*type)[1] == 'f' && bracket == std::string::npos) {
    return {size == 4 ? "float" : "double", size, {ElementType::Kind::floating, size}};
  }
  return {fmt::format("{} bytes", size), size, {}};
}

}  // namespace

Interface read_ptx_interface(std::string_view ptx) {
  Interface interface;
  std::istringstream lines{std::string(ptx)};
  bool in_entry_head = false;
  for (std::string line; std::getline(lines, line);) {
    const Words words = words_of(line);
    if (words.size() < 2) {
      if (line.starts_with('{')) in_entry_head = false;
    } else if (words[0] == ".entry") {
      interface.kernels.push_back({name_of(words[1]), words[1], {}, {}});
      in_entry_head = true;
    } else if (in_entry_head && words[0] == ".param") {
      interface.kernels.back().parameters.push_back({"", Parameter::Kind::untyped, type_of(words)});
    } else if (in_entry_head && words[0] == ".maxntid") {
      interface.kernels.back().max_group_size = std::strtoul(words[1].c_str(), nullptr, 10);
    } else if (words[0] == ".global" || words[0] == ".const") {
      const std::string symbol = words.back().substr(0, words.back().find('['));
      if (symbol.starts_with('$') || symbol.starts_with("__")) continue;  // the compiler's own
      interface.variables.push_back({name_of(symbol), symbol, type_of(words).size, {"bytes", 0, {}}, true, true});
    }
  }
  return interface;
}

}  // namespace simgpu::cuda
