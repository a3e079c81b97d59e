#include "sim_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <map>
#include <sstream>

#include "core/state.hpp"
#include "numbers.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "usage_error.hpp"

namespace simgpu::command {
namespace {

using Token = SimFile::Token;

constexpr std::size_t leading_tokens = 8;

[[noreturn]] void refuse_line(const std::string& file, std::size_t line, std::string_view cause) {
  throw UsageError(fmt::format("{}:{}: {}", file, line, cause));
}

std::vector<Token> tokens_of(const std::string& file, std::string_view text) {
  std::vector<Token> tokens;
  std::size_t number = 0;
  bool is_in_header = false;
  for (std::string_view line : lines_of(text)) {
    ++number;
    if (line.find('\0') != std::string_view::npos)
      refuse_line(file, number, "it has a zero byte; save the file as UTF-8");
    line = trimmed(line.substr(0, line.find_first_of("#\r\n")));
    while (!line.empty()) {
      if (!is_in_header) tokens.push_back({"", number});
      is_in_header |= line.front() == '<';
      const std::size_t end = std::min(is_in_header ? line.find('>') : line.find_first_of(" \t<") - 1, line.size() - 1);
      tokens.back().text += line.substr(0, end + 1);
      is_in_header &= line[end] != '>';
      if (is_in_header) tokens.back().text += ' ';
      line = trimmed(line.substr(end + 1));
    }
  }
  if (is_in_header) refuse_line(file, tokens.back().line, "the header has no `>`");
  return tokens;
}

/// Calls `visit` with a number of that type. Returns false if it is no type's name.
template <class Visit>
bool with_type(std::string_view name, const Visit& visit) {
  const auto is = [&](std::string_view own, auto zero) {
    if (name == own) visit(zero);
    return name == own;
  };
  return is("char", std::int8_t{}) || is("uchar", std::uint8_t{}) || is("short", std::int16_t{}) ||
         is("ushort", std::uint16_t{}) || is("int", std::int32_t{}) || is("uint", std::uint32_t{}) ||
         is("long", std::int64_t{}) || is("ulong", std::uint64_t{}) || is("half", Half{}) || is("float", float{}) ||
         is("double", double{});
}

std::string type_name_of(ElementType type) {
  const std::size_t rank = std::min(std::countr_zero(type.size), 3);
  if (type.kind == ElementType::Kind::opaque) return "";
  if (type.kind == ElementType::Kind::floating) return std::array{"", "half", "float", "double"}.at(rank);
  return std::string(type.kind == ElementType::Kind::signed_integer ? "" : "u") +
         std::array{"char", "short", "int", "long"}.at(rank);
}

template <class T>
void dump(const std::string& name, bool is_hex, const Array& array) {
  std::string text = fmt::format("\nArgument '{}': {} bytes\n", name, array.bytes.size());
  for (std::size_t i = 0; i < array.bytes.size() / sizeof(T); ++i) {
    T value;
    std::memcpy(&value, &array.bytes[i * sizeof(T)], sizeof(T));
    text += fmt::format("  {}[{}] = ", name, i);
    if constexpr (is_real<T>) {
      text += fmt::format("{:g}\n", static_cast<double>(value));
    } else {
      using Bits = std::make_unsigned_t<std::conditional_t<sizeof(T) == 1, int, T>>;
      text +=
          is_hex ? fmt::format("0x{:0{}x}\n", static_cast<Bits>(+value), 2 * sizeof(T)) : fmt::format("{}\n", +value);
    }
  }
  fmt::print("{}\n", text);
}

/// One argument's header and the values after it.
class SimArgument {
 public:
  SimArgument(const std::string& file, const Parameter& parameter, std::span<const Token> tokens)
      : file_(file),
        parameter_(parameter),
        header_(tokens.front()),
        values_(tokens.subspan(1)),
        type_(type_name_of(parameter.type.scalar)) {
    std::string text;
    for (const char c : std::string_view(header_.text).substr(1, header_.text.size() - 2)) {
      if (c == '=' || c == ':') text.erase(text.find_last_not_of(" \t") + 1);
      if ((c != ' ' && c != '\t') || (!text.ends_with('=') && !text.ends_with(':'))) text += c;
    }
    std::istringstream words(text);
    for (std::string word; words >> word;) take(word);
  }

  [[nodiscard]] Word word(std::size_t max_bytes) const {
    const bool is_pointer = parameter_.kind != Parameter::Kind::value;
    if (parameter_.kind >= Parameter::Kind::image) refuse("is an image or a sampler, which this format does not have");
    if (has("null")) {
      if (!is_pointer || settings_.size() != 1 || !values_.empty())
        refuse("can be null only if it is a pointer, and then has nothing else");
      return Argument(nullptr);
    }
    const auto size = has("size") ? parse_number<std::size_t>(settings_.at("size")) : std::nullopt;
    if (!size || *size == 0 || *size > max_bytes) refuse(fmt::format("needs size=BYTES, from 1 to {}", max_bytes));
    if (parameter_.kind == Parameter::Kind::local_pointer) {
      if (has("fill") || has("range") || has("dump") || !values_.empty())
        refuse("is local memory, which has only a size");
      return Argument(Local<std::byte>(*size));
    }
    if (int{has("fill")} + int{has("range")} + int{has("noinit")} + int{!values_.empty()} > 1)
      refuse("may have only one of fill, range, noinit and a list of values");
    if (has("ro") && has("wo")) refuse("cannot be both ro and wo");
    if (!is_pointer && (has("ro") || has("wo") || has("noinit") || has("dump")))
      refuse("is no buffer, and so not ro, wo, noinit or dump");
    BufferWord buffer{parameter_.name, *size, {}};
    if (has("ro") || has("wo")) buffer.flags = has("ro") ? MemoryFlags::read_only : MemoryFlags::write_only;
    if (!with_type(type_, [&]<class T>(T) { describe<T>(buffer); }))
      refuse("needs a type in its header, such as int or float");
    if (is_pointer) return buffer;
    const DataType& type = parameter_.type;
    if (*size != type.size) refuse(fmt::format("has {} bytes, and its header says {}", type.size, *size));
    return detail::Access::argument(
        {.kind = detail::ArgumentData::Kind::value,
         .type = type.scalar.size == type.size ? type.scalar : ElementType{.size = type.size},
         .bytes = {reinterpret_cast<const char*>(buffer.contents.bytes.data()), *size}});
  }

 private:
  [[noreturn]] void refuse(std::string_view cause, std::size_t line = 0) const {
    refuse_line(file_, line != 0 ? line : header_.line, fmt::format("argument `{}` {}", parameter_.name, cause));
  }

  [[nodiscard]] bool has(const char* name) const { return settings_.contains(name); }

  void take(const std::string& word) {
    if (with_type(word, [&](auto) { type_ = word; })) return;
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto is_among = [&](std::initializer_list<std::string_view> all) {
      return std::ranges::count(all, name) != 0;
    };
    if (!(equals != std::string::npos ? is_among({"size", "fill", "range"})
                                      : is_among({"dump", "hex", "noinit", "null", "ro", "wo"})))
      refuse(fmt::format(
          "has \"{}\" in its header; write size=, fill=, range=, a type, dump, hex, noinit, null, ro or wo", word));
    if (!settings_.emplace(name, word.substr(equals + 1)).second) refuse(fmt::format("has {} twice", name));
  }

  /// An unsigned type takes negative numbers too, and under `hex` a signed one takes all of its bits.
  template <class T>
  [[nodiscard]] T number(std::string_view text, std::size_t line) const {
    std::optional<T> value;
    if constexpr (is_real<T>) {
      value = parse_number<T>(text);
      if (!value && text.ends_with('f')) value = parse_number<T>(text.substr(0, text.size() - 1));
    } else if (text.starts_with('-') && !has("hex")) {
      value = parse_number<std::make_signed_t<T>>(text);
    } else if (has("hex") || text.starts_with("0x")) {
      const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
      value = parse_number<std::make_unsigned_t<T>>(
          fmt::format("0x{}", digits.substr(digits.starts_with("0x") || digits.starts_with("0X") ? 2 : 0)));
      if (value && text.starts_with('-')) value = -static_cast<std::uint64_t>(*value);
    } else {
      value = parse_number<T>(text);
    }
    if (!value) refuse(fmt::format("has \"{}\", which is no number that {} can hold", text, type_), line);
    return *value;
  }

  template <class T>
  [[nodiscard]] std::vector<T> range(std::size_t count) const {
    const auto parts = split(settings_.at("range"), ':');
    if (parts.size() != 3) refuse("needs range=FIRST:STEP:LAST");
    const T first = number<T>(parts[0], 0);
    const T step = number<T>(parts[1], 0);
    const T last = number<T>(parts[2], 0);
    auto stride = static_cast<long double>(step);
    if (std::is_unsigned_v<T> && parts[1].starts_with('-')) stride = -static_cast<long double>(static_cast<T>(-step));
    const long double length = (static_cast<long double>(last) - static_cast<long double>(first)) / stride + 1;
    if (!(std::abs(length - static_cast<long double>(count)) < (is_real<T> ? 0.5L : 1e-9L)))
      refuse(fmt::format("has room for {} values, and its range has {:g}", count, static_cast<double>(length)));
    std::vector<T> values(count, first);
    for (std::size_t i = 1; i < count; ++i) values[i] = static_cast<T>(values[i - 1] + step);
    return values;
  }

  template <class T>
  void describe(BufferWord& buffer) const {
    const std::size_t count = buffer.size_bytes / sizeof(T);
    if (buffer.size_bytes % sizeof(T) != 0)
      refuse(fmt::format("has a size that is no multiple of {}'s, {}", type_, sizeof(T)));
    const char kind = std::is_signed_v<T> ? 'i' : 'u';
    buffer.contents = {{is_real<T> ? 'f' : kind, sizeof(T)}, {count}, {}};
    if (has("dump"))
      buffer.dump = [name = parameter_.name, is_hex = has("hex")](const Array& array) { dump<T>(name, is_hex, array); };
    if (has("noinit")) return;
    std::vector<T> values;
    if (has("fill")) values.assign(count, number<T>(settings_.at("fill"), 0));
    if (has("range")) values = range<T>(count);
    for (const Token& token : values_) values.push_back(number<T>(token.text, token.line));
    if (values.size() != count)
      refuse(fmt::format("has room for {} values of {}, and is given {}", count, type_, values.size()));
    const auto bytes = std::as_bytes(std::span(values));
    buffer.contents.bytes.assign(bytes.begin(), bytes.end());
  }

  const std::string& file_;
  const Parameter& parameter_;
  const Token& header_;
  std::span<const Token> values_;
  std::string type_;
  std::map<std::string, std::string> settings_;
};

bool is_header(const Token& token) { return token.text.starts_with('<'); }

}  // namespace

SimFile::SimFile(const std::filesystem::path& file)
    : name_(file.string()), tokens_(tokens_of(name_, read_users_file(file))) {
  const auto text = [&](std::size_t index, const char* what) -> const std::string& {
    if (index >= tokens_.size())
      refuse_line(name_, tokens_.empty() ? 1 : tokens_.back().line, fmt::format("the file ends before {}", what));
    if (is_header(tokens_[index]))
      refuse_line(name_, tokens_[index].line, fmt::format("an argument comes before the end of {}", what));
    return tokens_[index].text;
  };
  program = text(0, "the source's name");
  // Oclgrind looks in the working folder, which for its users is the file's own.
  std::error_code absent;
  if (const auto beside = file.parent_path() / program;
      exists(beside, absent) || !std::filesystem::exists(program, absent))
    program = beside;
  if (!std::filesystem::exists(program, absent)) refuse_line(name_, tokens_[0].line, "there is no file " + program);
  kernel = text(1, "the kernel's name");
  std::array<std::size_t, 6> sizes{};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const char* what = i < 3 ? "the three numbers of the global size" : "the three numbers of the group's size";
    sizes.at(i) = parse_number<std::size_t>(text(2 + i, what)).value_or(0);
    if (sizes.at(i) == 0)
      refuse_line(name_, tokens_[2 + i].line,
                  fmt::format("\"{}\" is not one of {}, which are at least 1", tokens_[2 + i].text, what));
  }
  shape = {{sizes[0], sizes[1], sizes[2]}, {sizes[3], sizes[4], sizes[5]}};
}

std::vector<Word> SimFile::arguments(const Signature& signature, std::size_t max_bytes) const {
  std::vector<Word> words;
  auto first = tokens_.begin() + leading_tokens;
  for (const Parameter& parameter : signature.parameters) {
    if (first == tokens_.end())
      refuse_line(name_, tokens_.back().line, fmt::format("the file ends before argument `{}`", parameter.name));
    if (!is_header(*first))
      refuse_line(
          name_, first->line,
          fmt::format("argument `{}` needs a header, such as <size=4>, before \"{}\"", parameter.name, first->text));
    const auto end = std::find_if(first + 1, tokens_.end(), is_header);
    words.push_back(SimArgument(name_, parameter, {first, end}).word(max_bytes));
    first = end;
  }
  if (first != tokens_.end())
    refuse_line(name_, first->line, fmt::format("kernel {} has only {} parameters", signature.name, words.size()));
  return words;
}

}  // namespace simgpu::command
