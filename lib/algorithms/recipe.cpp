#include "algorithms/recipe.hpp"

#include <algorithm>
#include <set>

#include "core/source.hpp"
#include "module/embedded.hpp"
#include "support/c_lexer.hpp"
#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

bool is_nvidia(const DeviceProperties& device) {
  constexpr unsigned first_with_these_instructions = 70;
  return architecture_number(device.architecture) >= first_with_these_instructions &&
         std::min(device.max_group_size, device.max_group_shape[0]) >= 512 &&
         device.local_memory_bytes >= std::size_t{48} << 10;
}

void check_binding_name(const std::string& name, std::set<std::string>& taken) {
  if (!is_identifier(name) || name.starts_with("simgpu_")) {
    fail(Errc::invalid_argument, "\"{}\" cannot be a name in an expression", name);
  }
  if (!taken.insert(name).second)
    fail(Errc::invalid_argument, "an expression has the name `{}` twice; `x`, `y` and `i` are taken", name);
}

}  // namespace

Abilities::Abilities(const DeviceProperties& device)
    : nvidia(is_nvidia(device)),
      usual_group(nvidia
                      ? 256
                      : std::bit_floor(std::min({std::size_t{128}, device.max_group_size, device.max_group_shape[0]}))),
      compute_units(device.compute_units) {
  constexpr std::size_t least_group = 32;
  if (usual_group < least_group)
    fail(Errc::unsupported, "the algorithms need groups of {} work-items, and {} has fewer", least_group, device.name);
}

Recipe::Recipe(const Abilities& device, std::size_t group, std::vector<std::string_view> files)
    : group_(group), files_(std::move(files)) {
  files_.insert(files_.begin(), "common");
  define("NVIDIA", device.nvidia ? 1 : 0).define("GROUP", group);
}

Recipe& Recipe::define(std::string_view name, std::string_view text) {
  macros_ += fmt::format("#define {} {}\n", name, text);
  return *this;
}

Recipe& Recipe::define(std::string_view name, std::size_t number) { return define(name, std::to_string(number)); }

Recipe& Recipe::define(std::string_view name, Number type) {
  has_doubles_ |= type == Number::f64;
  return define(name, name_of(type));
}

std::size_t Recipe::define_tile(std::size_t items) {
  define("ITEMS", items);
  return items * group_;
}

Recipe& Recipe::define_key(Number type) {
  return define("KEY", bits_of(type))
      .define("IS_REAL", is_real(type) ? 1 : 0)
      .define("IS_SIGNED", is_signed_integer(type) ? 1 : 0);
}

Recipe& Recipe::function(std::string_view result, std::string_view name, const std::string& parameters,
                         const Expression& expression) {
  std::set<std::string> taken{"x", "y", "i"};
  std::string names;
  for (const Binding& binding : expression.bindings) {
    const auto& [own_name, value] = detail::Inside::raw(binding);
    check_binding_name(own_name, taken);
    const auto* var = std::get_if<Operand>(&value);
    const Number type = var != nullptr ? var->type : std::get<Scalar>(value).type;
    const std::string slot = fmt::format("simgpu_{}", bound_.size());
    has_doubles_ |= type == Number::f64;
    members_ += fmt::format(" {} {};", name_of(type), slot);
    parameters_ += var != nullptr ? fmt::format(", global const {}* {}", name_of(type), slot)
                                  : fmt::format(", {} {}", name_of(type), slot);
    values_ += fmt::format(", {}{}", var != nullptr ? "*" : "", slot);
    names += fmt::format(" const {} {} = simgpu_bound.{};", name_of(type), own_name, slot);
    bound_.push_back(var != nullptr ? var->argument : argument_of(type, std::get<Scalar>(value)));
  }
  functions_ += fmt::format(
      "__attribute__((always_inline)) static inline {} {}({}, Bound simgpu_bound) {{{} return (\n#line 1 "
      "\"expression\"\n{}\n); }}\n",
      result, name, parameters, names, expression.text);
  return *this;
}

Recipe& Recipe::define_sum(const Combiner& combiner) {
  const char* type = name_of(combiner.type);
  return define("SUM", combiner.type).function(type, "combine", fmt::format("{0} x, {0} y", type), combiner.expression);
}

std::string map_parameters(std::size_t inputs, Number x, Number y) {
  return fmt::format("{} {}, {} {}, long i", name_of(x), inputs >= 1 ? "x" : "simgpu_x", name_of(y),
                     inputs >= 2 ? "y" : "simgpu_y");
}

// The expressions come before the macros, which would take the user's names.
std::string Recipe::head() const {
  return fmt::format(
      "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\ntypedef struct {{ int none;{} }} "
      "Bound;\n{}{}#define PARAMETERS {}\n#define BOUND {{0{}}}\n",
      members_, functions_, macros_, parameters_, values_);
}

std::string Recipe::text() const {
  std::string text = head();
  for (const std::string_view file : files_) {
    const auto found =
        std::ranges::find(embedded::algorithm_kernels(), fmt::format("{}.cl", file), &embedded::File::name);
    text += fmt::format("#line 1 \"simgpu/algorithms/{}\"\n{}", found->name, found->contents);
  }
  return text;
}

}  // namespace simgpu::algorithms
