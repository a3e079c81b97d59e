#include "algorithms/call.hpp"

#include "algorithms/bad_indices.hpp"
#include "support/fail.hpp"

namespace simgpu::algorithms {

void Call::refuse(Errc code, std::string_view cause) const { fail(code, "{}: {}", algorithm_, cause); }

void Call::input(std::string_view name, const Operand& operand, bool is_in_step) {
  const Location location = operand.cells.location();
  if (operand.size == 0) return;
  if (location.is_host())
    refuse(Errc::invalid_argument, fmt::format("`{}` is on the host; copy it with to(device)", name));
  if (!operands_.empty() && location != location_) {
    refuse(Errc::invalid_argument, fmt::format("`{}` and `{}` are on different devices", operands_.front().name, name));
  }
  if (queue_ && location != queue_->device())
    refuse(Errc::invalid_argument, fmt::format("`{}` is on another device than the queue's", name));
  location_ = location;
  operands_.push_back({std::string(name), operand, is_in_step});
}

void Call::inputs(const std::vector<Operand>& operands) {
  if (operands.size() == 1) input("in", operands[0]);
  if (operands.size() != 2) return;
  input("x", operands[0]);
  input("y", operands[1]);
  require_like("y", operands[1], operands[0], "as `x` has");
}

void Call::input(const Expression& expression) {
  for (const Binding& binding : expression.bindings) {
    const auto& [name, value, is_array] = detail::Inside::raw(binding);
    const auto* operand = std::get_if<Operand>(&value);
    if (operand == nullptr) continue;
    if (!is_array) require_size(name, *operand, 1, "as a Var that holds a value has");
    input(name, *operand, false);
  }
}

void Call::output(std::string_view name, const Operand& operand, bool in_place) {
  input(name, operand);
  if (operand.size == 0) return;
  const detail::Window& own = operand.cells.window();
  for (const auto& [other_name, other, is_in_step] : std::span(operands_).first(operands_.size() - 1)) {
    const bool is_same = is_in_step && other.cells.buffer_id() == operand.cells.buffer_id() &&
                         other.cells.window().origin == own.origin && other.cells.window().extent == own.extent &&
                         other.type.size == operand.type.size;
    if (!other.cells.overlaps(operand.cells) || (in_place && is_same)) continue;
    refuse(Errc::invalid_argument,
           fmt::format("`{}` overlaps `{}`; {}", name, other_name,
                       in_place && is_in_step ? "it must be the very same cells, or others" : "use other cells"));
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

void Call::require_like(std::string_view name, const Operand& operand, const Operand& model,
                        std::string_view reason) const {
  require_size(name, operand, model.size, reason);
  const detail::Axes& own = operand.cells.window().extent;
  const detail::Axes& wanted = model.cells.window().extent;
  const auto rank = static_cast<std::ptrdiff_t>(operand.cells.rank());
  if (operand.size == 0 || rank == 1 || operand.cells.rank() != model.cells.rank() || own == wanted) return;
  refuse(Errc::size_mismatch,
         fmt::format("`{}` is {}, and must be {}, {}", name, fmt::join(own.rend() - rank, own.rend(), "x"),
                     fmt::join(wanted.rend() - rank, wanted.rend(), "x"), reason));
}

const Abilities& Call::begin() {
  if (operands_.empty() && !queue_)
    refuse(Errc::invalid_argument, "it names no buffer on a device, so it needs a queue");
  const Device device = queue_ ? queue_->device() : location_.device();
  is_on_default_queue_ = !queue_;
  if (!queue_) queue_.emplace(device.default_queue());
  workshop_ = &device.attached<Workshop>();
  scratch_ = workshop_->scratch_for(*queue_);
  lock_ = std::unique_lock(scratch_->mutex);
  return workshop_->abilities;
}

const Queue& Call::queue() const {
  if (!queue_) fail_internally("an algorithm has not begun");
  return *queue_;
}

Operand Call::scratch(const Element& type, std::size_t count) {
  Buffer<std::byte>& buffer = scratch_->slots[slots_taken_++];
  if (buffer.size() < count * type.size) {
    buffer = {};
    buffer = Buffer<std::byte>::uninitialized(workshop_->device, count * type.size, {.label = "simgpu scratch"});
  }
  return as(detail::operand_of(buffer.view(0, count * type.size)), type);
}

Operand Call::zeros(const Element& type, std::size_t count) {
  Operand cells = scratch(type, count);
  const std::byte zero{};
  cells.cells.fill(&queue(), &zero);
  return cells;
}

Operand Call::place_for(const std::optional<Operand>& var, const Element& type) {
  return var ? *var : scratch(type, 1);
}

Scalar Call::fetch(const std::optional<Operand>& var, const Operand& place) {
  Scalar result{place.type};
  if (var) return result;
  const auto target = std::as_writable_bytes(std::span(result.bytes));
  const auto source = detail::Inside::make<View<std::byte>>(place.cells);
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
  queue().launch({program->kernel(kernel), queue_.call()}, grid(groups, recipe.group()), arguments);
}

void Call::watch(std::string_view indices, const std::function<void(Argument, std::uint32_t)>& launch) {
  if (workshop_->device.backend() == Backend::sim) return launch(Argument(nullptr), 0);
  const std::source_location where = queue_.call();
  workshop_->device.attached<BadIndices>().watch(
      queue(), fmt::format("{} ({}:{}): {}", algorithm_, where.file_name(), where.line(), indices), launch);
}

}  // namespace simgpu::algorithms
