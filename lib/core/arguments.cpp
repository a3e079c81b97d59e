#include "core/arguments.hpp"

#include "core/buffer_state.hpp"
#include "core/geometry.hpp"
#include "core/host.hpp"
#include "core/type_matching.hpp"

namespace simgpu {
namespace {

using detail::Access;
using detail::ArgumentData;
using ScalarKind = ElementType::Kind;

/// A `Viewer` begins with a `Dense`, which after its address has OpenCL's second parameter.
constexpr std::size_t dense_bytes = sizeof(Dense1D<char>);

/// In OpenCL C, a viewer is two parameters.
bool has_shape_after(const Parameter& parameter) {
  return parameter.viewer.rank != 0 && parameter.kind != Parameter::Kind::value;
}

std::string declaration(const Parameter& parameter) {
  if (has_shape_after(parameter)) {
    return fmt::format("SIMGPU_DENSE{}D({}{}, {})", parameter.viewer.rank, parameter.is_const ? "const " : "",
                       parameter.type.name, parameter.name);
  }
  std::string text;
  if (parameter.kind == Parameter::Kind::local_pointer) text = "local ";
  if (parameter.kind == Parameter::Kind::constant_pointer) text = "constant ";
  text += parameter.type.name;
  if (parameter.kind != Parameter::Kind::value && parameter.kind < Parameter::Kind::untyped) text += '*';
  return parameter.name.empty() ? text : text + ' ' + parameter.name;
}

std::string description(const ArgumentData& argument) {
  const std::string type = host_type_name(argument.type);
  switch (argument.kind) {
    case ArgumentData::Kind::value: return "a value of type " + type;
    case ArgumentData::Kind::buffer: return (argument.view ? "a view of " : "a buffer of ") + type;
    case ArgumentData::Kind::local: return "local memory of " + type;
    case ArgumentData::Kind::pointer: return "a device pointer to " + type;
    case ArgumentData::Kind::viewer:
      return fmt::format("a {}{}-D viewer of {}", argument.is_const ? "const " : "",
                         argument.view ? argument.view->rank() : 0, type);
    case ArgumentData::Kind::null: break;
  }
  return "a null pointer";
}

class Binder {
 public:
  Binder(const detail::KernelState& kernel, std::size_t index, const Parameter& parameter, const ArgumentData& argument)
      : kernel_(kernel), index_(index), parameter_(parameter), argument_(argument) {}

  [[nodiscard]] backend::Argument bind() const {
    if (parameter_.viewer.rank != 0) return viewer();
    if (parameter_.kind >= Parameter::Kind::image)
      refuse("is an image or a sampler, which only OpenCL's own API can pass");
    if (parameter_.kind == Parameter::Kind::value) return value();
    if (parameter_.kind == Parameter::Kind::untyped) return untyped();
    return parameter_.kind == Parameter::Kind::local_pointer ? local() : buffer();
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    fail(Errc::invalid_argument, "argument {} of kernel {} (`{}`) {}", index_, kernel_.signature.name,
         declaration(parameter_), cause);
  }

  [[noreturn]] void refuse_type(std::string_view wanted) const {
    refuse(fmt::format("is {}; pass {}", description(argument_), wanted));
  }

  [[nodiscard]] backend::Argument value() const {
    const DataType& type = parameter_.type;
    const ElementType host = argument_.type;
    if (type.size == 0 && argument_.kind == ArgumentData::Kind::value) return {.value = argument_.bytes};
    const bool aggregate = type.scalar.kind == ScalarKind::opaque || type.scalar.size != type.size;
    if (argument_.kind != ArgumentData::Kind::value || !values_agree(host, type)) {
      if (type.size == 0) refuse_type("a value");
      refuse_type(aggregate ? fmt::format("a value of {} bytes{}", type.size,
                                          host.lane_size != 0 ? " with the lanes of " + type.name : "")
                            : "a value of type " + host_type_name(type.scalar));
    }
    // Signedness may differ for as long as the number stays the same, so that a plain `64` serves for a `uint`.
    if (!aggregate && is_integer(type.scalar) && host.kind != type.scalar.kind) {
      const auto top_byte = static_cast<unsigned char>(argument_.bytes.back());
      if (top_byte > (type.scalar.kind == ScalarKind::boolean ? 1 : 127)) {
        refuse(fmt::format("is {} that {} cannot hold", description(argument_), type.name));
      }
    }
    return {.value = argument_.bytes};
  }

  [[nodiscard]] backend::Argument untyped() const {
    const bool is_pointer = argument_.kind == ArgumentData::Kind::buffer ||
                            argument_.kind == ArgumentData::Kind::null || argument_.kind == ArgumentData::Kind::pointer;
    const std::size_t size = parameter_.type.size;
    if (argument_.kind == ArgumentData::Kind::local && size == 0) return local();
    if (argument_.kind == ArgumentData::Kind::viewer && (size == dense_bytes || size == argument_.bytes.size()))
      return memory();
    return is_pointer && (size == 0 || size == sizeof(std::uint64_t)) ? memory() : value();
  }

  [[nodiscard]] backend::Argument local() const {
    if (argument_.kind != ArgumentData::Kind::local) refuse_type("a size of local memory, such as simgpu::Local<T>(n)");
    if (!elements_agree(argument_.type, parameter_.type)) refuse_type("local memory of " + parameter_.type.name);
    if (argument_.count == 0) refuse("is local memory of size 0; ask for at least one element");
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(argument_.count, argument_.type.size, &bytes)) refuse("has a size that overflows");
    return {.local_bytes = bytes};
  }

  [[nodiscard]] backend::Argument buffer() const {
    if (argument_.kind == ArgumentData::Kind::null) return {};
    if (argument_.kind != ArgumentData::Kind::buffer && argument_.kind != ArgumentData::Kind::pointer)
      refuse_type("a buffer");
    if (!elements_agree(argument_.type, parameter_.type)) {
      refuse_type(
          fmt::format("a buffer of {} ({} bytes each), or of bytes", parameter_.type.name, parameter_.type.size));
    }
    return memory();
  }

  [[nodiscard]] backend::Argument viewer() const {
    const auto& [rank, element] = parameter_.viewer;
    if (argument_.kind != ArgumentData::Kind::viewer || !argument_.view || argument_.view->rank() != rank) {
      refuse_type(fmt::format("the {} of a {}-D buffer or view", parameter_.is_const ? "cviewer()" : "viewer()", rank));
    }
    if (argument_.is_const && !parameter_.is_const)
      refuse_type("the viewer() of a mutable buffer, or make the kernel's const");
    if (element.size != 0 && !values_agree(argument_.type, element)) {
      refuse_type(fmt::format("a viewer of {} ({} bytes each)", element.name, element.size));
    }
    return memory();
  }

  [[nodiscard]] backend::Argument pointer() const {
    if (kernel_.device->backend->backend() == Backend::opencl) {
      fail(Errc::unsupported,
           "argument {} of kernel {} (`{}`) is a device pointer, which OpenCL does not have; pass the buffer or a view",
           index_, kernel_.signature.name, declaration(parameter_));
    }
    return {.value = argument_.bytes};
  }

  [[nodiscard]] backend::Argument memory() const {
    if (argument_.kind == ArgumentData::Kind::pointer) return pointer();
    const detail::BufferState* buffer = argument_.view ? live_buffer(*argument_.view) : argument_.buffer.get();
    const std::string_view value = std::string_view(argument_.bytes).substr(0, parameter_.type.size);
    if (buffer == nullptr) return {.value = value};
    if (buffer->is_freed()) refuse(fmt::format("is {}, whose memory has been freed", buffer->description()));
    if (buffer->fate == detail::BufferState::Fate::reallocated) {
      refuse(fmt::format("is {}, which has been reallocated since; make a new Argument", buffer->description()));
    }
    if (buffer->device != kernel_.device) {
      refuse(
          fmt::format("is {}, which is {}", buffer->description(),
                      buffer->device == host_device() ? "on the host; copy it with to(device)" : "on another device"));
    }
    const detail::Slab slab(*buffer, argument_.view ? argument_.view->window() : buffer->window());
    if (const auto excess = excess_constant_memory(kernel_, parameter_, slab.span()))
      refuse(fmt::format("is {} {}", buffer->description(), *excess));
    backend::Argument bound{value, &buffer->memory, slab.offset, slab.span()};
    bound.is_const = argument_.is_const;
    if (argument_.kind == ArgumentData::Kind::buffer && slab.span() != slab.box.bytes())
      bound.rows = {slab.box, slab.pitches};
    return bound;
  }

  /// The view's buffer has an owner for as long as the call lasts.
  [[nodiscard]] const detail::BufferState* live_buffer(const detail::RawView& view) const {
    try {
      return detail::buffer_of(view).get();
    } catch (const Error& error) {
      refuse(fmt::format("is stale: {}", error.what()));
    }
  }

  const detail::KernelState& kernel_;
  std::size_t index_;
  const Parameter& parameter_;
  const ArgumentData& argument_;
};

}  // namespace

void Argument::take_buffer(const detail::RawBuffer& buffer, bool keeps_alive) {
  const auto& state = Access::state_or_null(buffer);
  data_.kind = Kind::buffer;
  data_.type = Access::type(buffer);
  data_.buffer = keeps_alive ? state : std::shared_ptr<detail::BufferState>(std::shared_ptr<void>(), state.get());
  if (keeps_alive && state) data_.handle = state->address();
}

void Argument::take_view(const detail::RawView& view, bool keeps_alive) {
  data_.view = view;
  const auto buffer = keeps_alive ? Access::buffer(view).lock() : nullptr;
  if (buffer && buffer->memory) data_.handle = buffer->memory->address() + detail::Slab(*buffer, view.window()).offset;
}

std::span<std::byte> Argument::bytes() noexcept {
  if (data_.kind == Kind::local) return {};
  if (data_.bytes.empty()) return std::as_writable_bytes(std::span(&data_.handle, 1));
  return std::as_writable_bytes(std::span(data_.bytes)).first(size());
}

std::size_t Argument::size() const noexcept {
  if (data_.kind == Kind::local) return data_.count * data_.type.size;
  if (data_.kind == Kind::viewer) return dense_bytes;
  return data_.bytes.empty() ? sizeof data_.handle : data_.bytes.size();
}

std::size_t find_viewers(Signature& signature) {
  std::size_t count = signature.parameters.size();
  for (std::size_t i = 1; i < signature.parameters.size(); ++i) {
    Parameter& pointer = signature.parameters[i - 1];
    for (const std::size_t rank : {1, 2, 3}) {
      if (signature.parameters[i].type.name != fmt::format("simgpu_shape_{}d", rank)) continue;
      pointer.viewer = {rank, pointer.type};
      --count;
    }
  }
  return count;
}

void bind_arguments(const detail::KernelState& kernel, std::span<const Argument> arguments,
                    std::span<backend::Argument> bound) {
  const auto& parameters = kernel.signature.parameters;
  if (arguments.size() != kernel.argument_count) {
    std::vector<std::string> declarations;
    for (std::size_t i = 0; i < parameters.size(); i += has_shape_after(parameters[i]) ? 2 : 1)
      declarations.push_back(declaration(parameters[i]));
    fail(Errc::invalid_argument, "kernel {}({}) takes {} argument{}, and was given {}", kernel.signature.name,
         fmt::join(declarations, ", "), kernel.argument_count, kernel.argument_count == 1 ? "" : "s", arguments.size());
  }
  for (std::size_t i = 0, next = 0; i < arguments.size(); ++i, ++next) {
    const ArgumentData& argument = Access::data(arguments[i]);
    bound[next] = Binder(kernel, i, parameters[next], argument).bind();
    if (!has_shape_after(parameters[next])) continue;
    bound[next].value = {};
    bound[++next] = {.value = std::string_view(argument.bytes).substr(sizeof(std::uint64_t), sizeof(simgpu_shape_))};
  }
}

}  // namespace simgpu
