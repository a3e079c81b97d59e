#include "algorithms/call.hpp"

#include "support/fail.hpp"

namespace simgpu::algorithms {
namespace {

bool share_cells(const Operand& a, const Operand& b) {
  if (a.id != b.id) return false;
  if (a.address > b.address) return share_cells(b, a);
  const std::size_t gap = (b.address - a.address) / size_of(a.type);
  if (a.height == 1) return gap < a.width;
  // `b` begins to the right of `a`'s first column, or in the next row and to the left.
  const std::size_t row = gap / a.pitch;
  const std::size_t column = gap % a.pitch;
  return (row < a.height && column < a.width) || (row + 1 < a.height && column + b.width > a.pitch);
}

}  // namespace

void Call::refuse(Errc code, std::string_view cause) const { fail(code, "{}: {}", algorithm_, cause); }

void Call::input(std::string_view name, const Operand& operand) {
  if (operand.size == 0) return;
  if (operand.location.is_host())
    refuse(Errc::invalid_argument, fmt::format("`{}` is on the host; copy it with to(device)", name));
  if (!operands_.empty() && operand.location != operands_.front().second->location) {
    refuse(Errc::invalid_argument,
           fmt::format("`{}` and `{}` are on different devices", operands_.front().first, name));
  }
  if (queue_ && operand.location != queue_->device())
    refuse(Errc::invalid_argument, fmt::format("`{}` is on another device than the queue's", name));
  operands_.emplace_back(name, &operand);
}

void Call::inputs(const std::vector<Operand>& operands) {
  if (operands.size() == 1) input("in", operands[0]);
  if (operands.size() != 2) return;
  input("x", operands[0]);
  input("y", operands[1]);
  require_size("y", operands[1], operands[0].size, "as `x` has");
}

void Call::input(const Expression& expression) {
  for (const Binding& binding : expression.bindings) {
    const auto& [name, value] = detail::Inside::raw(binding);
    const auto* var = std::get_if<Operand>(&value);
    if (var == nullptr) continue;
    require_size(name, *var, 1, "as a Var that holds a value has");
    input(name, *var);
  }
}

void Call::output(std::string_view name, const Operand& operand, bool in_place) {
  input(name, operand);
  if (operand.size == 0) return;
  for (const auto& [other_name, other] : std::span(operands_).first(operands_.size() - 1)) {
    const bool is_same = other->address == operand.address && other->size == operand.size &&
                         size_of(other->type) == size_of(operand.type);
    if (!share_cells(*other, operand) || (in_place && is_same)) continue;
    refuse(Errc::invalid_argument,
           fmt::format("`{}` overlaps `{}`; {}", name, other_name,
                       in_place ? "it must be the very same cells, or others" : "use other cells"));
  }
}

void Call::result(std::string_view name, const std::optional<Operand>& var) {
  if (!var) return;
  require_size(name, *var, 1, "as a Var that holds a value has");
  output(name, *var);
}

void Call::require_size(std::string_view name, const Operand& operand, std::size_t size,
                        std::string_view reason) const {
  if (operand.size != size)
    refuse(Errc::size_mismatch,
           fmt::format("`{}` has {} elements, and needs {}, {}", name, operand.size, size, reason));
}

const Abilities& Call::begin() {
  const Device device = operands_.at(0).second->location.device();
  is_on_default_queue_ = !queue_;
  if (!queue_) queue_ = device.default_queue();
  workshop_ = &device.attached<Workshop>();
  scratch_ = workshop_->scratch_for(*queue_);
  lock_ = std::unique_lock(scratch_->mutex);
  return workshop_->abilities;
}

const Queue& Call::queue() const {
  if (!queue_) fail_internally("an algorithm has not begun");
  return *queue_;
}

View<std::byte> Call::scratch(std::size_t slot, std::size_t bytes) {
  Buffer<std::byte>& buffer = scratch_->slots[slot];
  if (buffer.size() < bytes) {
    buffer = {};
    buffer = Buffer<std::byte>::uninitialized(workshop_->device, bytes, {.label = "simgpu scratch"});
  }
  return buffer.view(0, bytes);
}

View<std::byte> Call::cleared_board(std::size_t slot, std::size_t tiles) {
  const View<std::byte> board = scratch(slot, (tiles + 1) * sizeof(std::uint64_t));
  board.fill(queue(), {});
  return board;
}

Argument Call::place_for(const std::optional<Operand>& var, Number type) {
  return var ? var->argument : Argument(scratch(result_slot, size_of(type)));
}

Scalar Call::fetch(const std::optional<Operand>& var, Number type) {
  if (var) return {};
  Scalar result{type};
  const auto target = std::as_writable_bytes(std::span(&result.bits, 1)).first(size_of(type));
  const View<std::byte> source = scratch(result_slot, size_of(type));
  if (is_on_default_queue_) {
    source.load(target);  // quicker than a queued copy and its event
    return result;
  }
  // The copy goes to a buffer, which outlives the command even if the wait throws.
  Buffer<std::byte> bytes(Location::host(), target.size(), {});
  source.copy_to(queue(), bytes).wait();
  bytes.load(target);
  return result;
}

void Call::submit(const Recipe& recipe, std::string_view kernel, const Range& groups, std::vector<Argument> arguments) {
  if (recipe.has_doubles() && !workshop_->device.properties().has_doubles)
    refuse(Errc::unsupported, "the device has no doubles");
  const std::optional<Program> program = workshop_->program_for(recipe);
  if (!program) return;
  arguments.insert(arguments.end(), recipe.bound().begin(), recipe.bound().end());
  queue().launch(program->kernel(kernel), grid(groups, recipe.group()), arguments);
}

}  // namespace simgpu::algorithms
