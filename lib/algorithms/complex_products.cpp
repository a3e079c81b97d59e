// Follows which values of an expression are complex, by its tokens. Whatever is made from a complex number is one too,
// unless it is a member such as `.x`, or comes from a function that is known to give a real. Macros are not expanded.
#include "algorithms/complex_products.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "support/c_lexer.hpp"
#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

class ProductCheck {
 public:
  ProductCheck(std::string_view text, const std::set<std::string>& complex_names) : text_(text), tokens_(lex_c(text)) {
    for (const std::string& name : complex_names) names_[name] = Kind::complex;
  }

  /// It reads again while it learns of variables, since a loop may use one above the line that makes it complex.
  void run() {
    for (Names known; known != names_;) {
      known = names_;
      for (next_ = 0; next_ < tokens_.size();) list(0);
    }
  }

 private:
  /// A `pair` is a `float2` or `double2` that the text makes itself, which is also how it writes a complex constant.
  enum class Kind : std::uint8_t { real, pair, complex };
  using Names = std::map<std::string_view, Kind>;

  static bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  }

  static bool is_type(std::string_view word) {
    const std::string_view lane = word.substr(0, word.find_first_of("12348"));
    return is_among(word.substr(lane.size()), {"", "2", "3", "4", "8", "16"}) &&
           is_among(lane, {"bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "unsigned",
                           "size_t", "half", "float", "double"});
  }

  static Kind result_of(std::string_view function, Kind arguments) {
    if (is_among(function, {"conj", "cmul", "cdiv"})) return Kind::complex;
    const bool is_real = (function.starts_with("SIMGPU_") && !function.starts_with("SIMGPU_AT")) ||
                         is_among(function, {"cabs", "dot", "length", "fast_length", "distance", "fast_distance", "any",
                                             "all", "sizeof", "vec_step", "if", "for", "while", "switch"});
    return is_real ? Kind::real : arguments;
  }

  [[nodiscard]] std::string_view at(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index].text : "";
  }

  bool take(std::string_view first, std::string_view second = "") {
    if (at(next_) != first || (!second.empty() && at(next_ + 1) != second)) return false;
    next_ += second.empty() ? 1 : 2;
    return true;
  }

  void note(std::string_view name, Kind kind) { names_[name] = std::max(names_[name], kind); }

  void check(Kind left, std::string_view sign, Kind right) const {
    if (std::min(left, right) == Kind::real || std::max(left, right) != Kind::complex) return;
    fail(Errc::compile_failed, "in \"{}\", `{}` between complex numbers would work on each part alone; write {}(a, b)",
         text_, sign, sign == "*" ? "cmul" : "cdiv");
  }

  /// Reads up to and with the bracket that closes.
  Kind list(int depth) {
    Kind kind = expression(depth);
    while (next_ < tokens_.size() && !take(")") && !take("]")) {
      ++next_;
      kind = std::max(kind, expression(depth));
    }
    return kind;
  }

  /// Reads a name, a number or parentheses, with the calls, subscripts and members that follow.
  Kind operand(int depth) {
    const std::string_view word = at(next_++);
    Kind kind = word == "(" ? list(depth + 1) : names_[word];
    if (word != "(" && take("(")) kind = result_of(word, list(depth + 1));
    while (true) {
      if (take("[")) {
        list(depth + 1);
      } else if (take(".") || take("-", ">")) {
        ++next_;
        kind = Kind::real;
      } else if (!take("+", "+") && !take("-", "-")) {
        return kind;
      }
    }
  }

  /// Reads up to what separates or closes.
  Kind expression(int depth) {
    constexpr int deepest = 512;
    if (depth > deepest) fail(Errc::compile_failed, "an expression is nested more than {} deep", deepest);
    Kind whole = Kind::real;
    Kind left = Kind::real;   // the factors before `sign`
    Kind right = Kind::real;  // the one after it
    std::string_view sign;
    std::string_view target;
    bool follows_operand = false;
    while (next_ < tokens_.size() && !is_among(at(next_), {",", ";", ")", "]", "{", "}"})) {
      const std::string_view word = at(next_);
      if (is_type(word)) {
        const Kind declared = word == "float2" || word == "double2" ? Kind::pair : Kind::real;
        if (is_identifier(at(++next_))) note(at(next_), declared);
        whole = std::max(whole, declared);
      } else if (word == "(" || tokens_[next_].kind != CToken::Kind::punctuator) {
        const bool is_cast = word == "(" && is_type(at(next_ + 1)) && at(next_ + 2) == ")";
        if (is_identifier(word)) target = word;
        right = std::max(right, operand(depth));
        check(left, sign, right);
        whole = std::max(whole, right);
        follows_operand = !is_cast;
      } else if (take("=", "=") || take("!", "=") || take("<", "=") || take(">", "=")) {
        left = right = Kind::real;
        follows_operand = false;
      } else if (take("=")) {
        const Kind assigned = expression(depth + 1);
        check(left, sign, assigned);
        if (!target.empty()) note(target, assigned);
        return std::max(whole, assigned);
      } else {
        ++next_;
        if (!std::exchange(follows_operand, false)) continue;  // it is unary
        left = word == "*" || word == "/" ? std::max(left, right) : Kind::real;
        right = Kind::real;
        sign = word;
      }
    }
    return whole;
  }

  std::string_view text_;
  std::vector<CToken> tokens_;
  Names names_;
  std::size_t next_ = 0;
};

}  // namespace

void refuse_lane_products(std::string_view text, const std::set<std::string>& complex_names) {
  if (!complex_names.empty()) ProductCheck(text, complex_names).run();
}

}  // namespace simgpu::algorithms
