#include "algorithms/recipe.hpp"

#include <algorithm>
#include <set>

#include "algorithms/complex_products.hpp"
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

void check_binding_name(const std::string& name, std::set<std::string>& taken, const std::string& parameters) {
  if (!is_identifier(name) || name.starts_with("simgpu_")) {
    fail(Errc::invalid_argument, "\"{}\" cannot be a name in an expression", name);
  }
  if (!taken.insert(name).second)
    fail(Errc::invalid_argument, "an expression has the name `{}` twice; {} are taken", name, parameters);
}

std::string_view kernel_file(std::string_view name) {
  return std::ranges::find(embedded::algorithm_kernels(), fmt::format("{}.cl", name), &embedded::File::name)->contents;
}

std::string with_line(std::string_view file) {
  return fmt::format("#line 1 \"simgpu/algorithms/{}.cl\"\n{}", file, kernel_file(file));
}

}  // namespace

Abilities::Abilities(const DeviceProperties& device)
    : nvidia(is_nvidia(device)),
      usual_group(nvidia
                      ? 256
                      : std::bit_floor(std::min({std::size_t{128}, device.max_group_size, device.max_group_shape[0]}))),
      compute_units(device.compute_units),
      staging_bytes(nvidia ? 32 << 10 : 16 << 10) {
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

Recipe& Recipe::define(std::string_view name, const Element& type) { return define(name, use(type)); }

std::string Recipe::use(const Element& type) {
  has_doubles_ |= type.lane == Number::f64;
  types_.insert(declaration_of(type));
  if (type.shape == Shape::complex) types_.insert(fmt::format("SIMGPU_COMPLEX({})\n", name_of(number(type.lane))));
  return name_of(type);
}

std::string Recipe::use_aligned(std::string_view type, std::size_t alignment) {
  std::string name = fmt::format("simgpu_{}_aligned_{}", type, alignment);
  // In the set's order, it follows the macros that declare the types.
  types_.insert(fmt::format("typedef {} {} __attribute__((aligned({})));\n", type, name, alignment));
  return name;
}

std::size_t Recipe::define_tile(std::size_t items) {
  define("ITEMS", items);
  return items * group_;
}

Recipe& Recipe::define_key(const Element& type) {
  return define("KEY", words_of(number(type.lane)))
      .define("IS_REAL", is_real(type.lane) ? 1 : 0)
      .define("IS_SIGNED", is_signed_integer(type.lane) ? 1 : 0);
}

Element Recipe::define_equality(const Element& type) {
  const Element lane = words_of(number(type.lane));
  const Element whole =
      type.size == lane.size ? lane : Element{lane.lane, Shape::opaque, type.size / lane.size, type.size};
  define_key(type).define("K", whole).define("KEY_LANES", whole == lane ? 0 : type.lanes);
  return whole;
}

std::string Recipe::add_binding(const detail::RawBinding& binding, bool may_write) {
  const std::string slot = fmt::format("simgpu_{}_{}", bound_.size(), binding.name);
  const auto* operand = std::get_if<Operand>(&binding.value);
  const Element type = operand != nullptr ? operand->type : std::get<Scalar>(binding.value).type;
  const std::string stored = use(type);
  if (operand != nullptr && binding.is_array) {
    Operand passed = *operand;
    passed.is_const |= !may_write;
    std::string cell = type == number(Number::f16) ? "half" : stored;
    if (is_underaligned(passed)) cell = use_aligned(cell, passed.cells.alignment());
    if (passed.is_const) cell.insert(0, "const ");
    const std::size_t rank = passed.cells.rank();
    has_viewers_ = true;
    members_ += fmt::format(" global {0}* {1}; simgpu_shape_{2}d {1}_shape_;", cell, slot, rank);
    parameters_ += fmt::format(", SIMGPU_DENSE{}D({}, {})", rank, cell, slot);
    values_ += fmt::format(", SIMGPU_PASS({})", slot);
    bound_.push_back(viewer_of(passed));
    return fmt::format(
        " global {0}* const {1} = simgpu_bound.{2}; const simgpu_shape_{3}d {1}_shape_ = simgpu_bound.{2}_shape_;",
        cell, binding.name, slot, rank);
  }
  members_ += fmt::format(" {} {};", stored, slot);
  parameters_ +=
      operand != nullptr ? fmt::format(", global const {}* {}", stored, slot) : fmt::format(", {} {}", stored, slot);
  values_ += fmt::format(", {}{}", operand != nullptr ? "*" : "", slot);
  bound_.push_back(operand != nullptr ? argument_of(*operand) : argument_of(std::get<Scalar>(binding.value)));
  return fmt::format(" const {} {} = simgpu_value_{}(simgpu_bound.{});", value_name_of(type), binding.name, stored,
                     slot);
}

Recipe& Recipe::function(const std::optional<Element>& result, std::string_view name,
                         const std::vector<Parameter>& parameters, const Expression& expression) {
  std::set<std::string> taken;
  std::set<std::string> complex_names;
  std::string list;
  std::string body;
  for (const auto& [own, type, is_absent] : parameters) {
    list += fmt::format("{} simgpu_{}, ", use(type), own);
    taken.emplace(own);
    if (is_absent) continue;
    body += fmt::format(" {} {} = simgpu_value_{}(simgpu_{});", value_name_of(type), own, name_of(type), own);
    if (type.shape == Shape::complex) complex_names.emplace(own);
  }
  const std::string reserved = fmt::format("`{}`", fmt::join(taken, "`, `"));
  for (const Binding& binding : expression.bindings) {
    const detail::RawBinding& raw = detail::Inside::raw(binding);
    check_binding_name(raw.name, taken, reserved);
    body += add_binding(raw, !result);
    if (std::visit([](const auto& value) { return value.type.shape; }, raw.value) == Shape::complex)
      complex_names.insert(raw.name);
  }
  refuse_lane_products(expression.text, complex_names);
  const std::string text = fmt::format("\n#line 1 \"expression\"\n{}\n", expression.text);
  if (!result) {
    body += fmt::format(" {{{};}}", text);
  } else {
    body +=
        fmt::format(" const {} simgpu_result = {}({}); return simgpu_stored_{}(simgpu_result);", value_name_of(*result),
                    result->shape == Shape::complex ? "simgpu_to_complex_" + name_of(number(result->lane)) : "",
                    '(' + text + ')', name_of(*result));
  }
  functions_ += fmt::format("SIMGPU_INLINE {} {}({}Bound simgpu_bound) {{{} }}\n", result ? use(*result) : "void", name,
                            list, body);
  return *this;
}

Recipe& Recipe::define_sum(const Combiner& combiner) {
  return define("SUM", combiner.type)
      .function(combiner.type, "combine", {{"x", combiner.type}, {"y", combiner.type}}, combiner.expression);
}

std::vector<Recipe::Parameter> map_parameters(std::size_t inputs, const Element& x, const Element& y) {
  return {{"x", x, inputs < 1}, {"y", y, inputs < 2}, {"i", i64}};
}

// The expressions come before the macros, which would take the user's names.
std::string Recipe::head() const {
  return fmt::format("{}{}typedef struct {{ int none;{} }} Bound;\n{}{}#define PARAMETERS {}\n#define BOUND {{0{}}}\n",
                     has_viewers_ ? "#include <simgpu/kernel.h>\n" : "", fmt::join(types_, ""), members_, functions_,
                     macros_, parameters_, values_);
}

std::string Recipe::text() const {
  std::string text = with_line("elements") + head();
  for (const std::string_view file : files_) text += with_line(file);
  return text;
}

}  // namespace simgpu::algorithms
