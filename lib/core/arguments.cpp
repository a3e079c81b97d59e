#include "core/arguments.hpp"

namespace simgpu {
namespace {

using detail::Access;
using detail::ArgumentData;
using Scalar = ElementType::Kind;

bool is_integer(ElementType type) { return type.kind != Scalar::opaque && type.kind != Scalar::floating; }
bool is_byte(ElementType type) { return is_integer(type) && type.size == 1; }
/// The host has no half type, so one comes as 16 bits of any other.
bool is_half(ElementType type) { return type.kind == Scalar::floating && type.size == 2; }

bool same_representation(ElementType host, ElementType device) {
  if (host.size != device.size) return false;
  return is_half(device) || host.kind == device.kind || (is_integer(host) && is_integer(device));
}

std::string declaration(const Parameter& parameter) {
  std::string text;
  if (parameter.kind == Parameter::Kind::local_pointer) text = "local ";
  if (parameter.kind == Parameter::Kind::constant_pointer) text = "constant ";
  text += parameter.type.name;
  if (parameter.kind != Parameter::Kind::value && parameter.kind != Parameter::Kind::untyped) text += '*';
  return parameter.name.empty() ? text : text + ' ' + parameter.name;
}

std::string description(const ArgumentData& argument) {
  const std::string type = host_type_name(argument.type);
  switch (argument.kind) {
    case ArgumentData::Kind::value: return "a value of type " + type;
    case ArgumentData::Kind::buffer: return "a buffer of " + type;
    case ArgumentData::Kind::local: return "local memory of " + type;
    case ArgumentData::Kind::null: break;
  }
  return "a null pointer";
}

class Binder {
 public:
  Binder(const detail::KernelState& kernel, std::size_t index, const ArgumentData& argument)
      : kernel_(kernel), index_(index), parameter_(kernel.signature.parameters[index]), argument_(argument) {}

  [[nodiscard]] backend::Argument bind() const {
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
    const bool aggregate = type.scalar.kind == Scalar::opaque || type.scalar.size != type.size;
    if (argument_.kind != ArgumentData::Kind::value || host.size != type.size ||
        !(aggregate || same_representation(host, type.scalar))) {
      if (type.size == 0) refuse_type("a value");
      refuse_type(aggregate ? fmt::format("a value of {} bytes", type.size)
                            : "a value of type " + host_type_name(type.scalar));
    }
    // Signedness may differ for as long as the number stays the same, so that a plain `64` serves for a `uint`.
    if (!aggregate && is_integer(type.scalar) && host.kind != type.scalar.kind) {
      const auto top_byte = static_cast<unsigned char>(argument_.bytes.back());
      if (top_byte > (type.scalar.kind == Scalar::boolean ? 1 : 127)) {
        refuse(fmt::format("is {} that {} cannot hold", description(argument_), type.name));
      }
    }
    return {.value = argument_.bytes};
  }

  [[nodiscard]] backend::Argument untyped() const {
    const bool is_pointer = argument_.kind == ArgumentData::Kind::buffer || argument_.kind == ArgumentData::Kind::null;
    const std::size_t size = parameter_.type.size;
    if (argument_.kind == ArgumentData::Kind::local && size == 0) return local();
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
    if (argument_.kind != ArgumentData::Kind::buffer) refuse_type("a buffer");
    if (!elements_agree(argument_.type, parameter_.type)) {
      refuse_type(
          fmt::format("a buffer of {} ({} bytes each), or of bytes", parameter_.type.name, parameter_.type.size));
    }
    return memory();
  }

  [[nodiscard]] backend::Argument memory() const {
    if (!argument_.buffer) return {};
    const detail::BufferState& buffer = *argument_.buffer;
    if (buffer.device != kernel_.device) refuse(fmt::format("is {}, which is on another device", buffer.description()));
    if (parameter_.kind != Parameter::Kind::constant_pointer) return {.memory = &buffer.memory};
    const std::size_t limit = buffer.device->backend->properties().constant_memory_bytes;
    if (buffer.bytes() > limit) {
      refuse(fmt::format("is {} of {} bytes, and the device's constant memory is {}; make the pointer `global const`",
                         buffer.description(), buffer.bytes(), limit));
    }
    return {.memory = &buffer.memory};
  }

  const detail::KernelState& kernel_;
  std::size_t index_;
  const Parameter& parameter_;
  const ArgumentData& argument_;
};

}  // namespace

Argument::Argument(const detail::RawBuffer& buffer, ElementType type, bool keeps_alive)
    : data_{.kind = Kind::buffer, .type = type} {
  const auto& state = Access::state_or_null(buffer);
  data_.buffer = keeps_alive ? state : std::shared_ptr<detail::BufferState>(std::shared_ptr<void>(), state.get());
}

std::string host_type_name(ElementType type) {
  switch (type.kind) {
    case Scalar::boolean: return "bool";
    case Scalar::signed_integer: return fmt::format("int{}_t", type.size * 8);
    case Scalar::unsigned_integer: return fmt::format("uint{}_t", type.size * 8);
    case Scalar::floating:
      if (is_half(type)) return "half";
      if (type.size == sizeof(float)) return "float";
      return type.size == sizeof(double) ? "double" : "long double";
    case Scalar::opaque: break;
  }
  return fmt::format("{}-byte struct", type.size);
}

bool elements_agree(ElementType host, const DataType& device) {
  if (device.size == 0 || is_byte(host) || (device.size == 1 && is_byte(device.scalar))) return true;
  if (host.kind == Scalar::opaque) {
    // A struct of several numbers may be read number by number. Against a struct or a vector the strides must agree.
    const bool number = device.scalar.kind != Scalar::opaque && device.scalar.size == device.size;
    return number ? host.size % device.size == 0 : host.size == device.size;
  }
  if (device.scalar.kind == Scalar::opaque) return device.size % host.size == 0;
  return same_representation(host, device.scalar);
}

void bind_arguments(const detail::KernelState& kernel, std::span<const Argument> arguments,
                    std::span<backend::Argument> bound) {
  const auto& parameters = kernel.signature.parameters;
  if (arguments.size() != parameters.size()) {
    std::vector<std::string> declarations;
    declarations.reserve(parameters.size());
    for (const Parameter& parameter : parameters) declarations.push_back(declaration(parameter));
    fail(Errc::invalid_argument, "kernel {}({}) takes {} argument{}, and was given {}", kernel.signature.name,
         fmt::join(declarations, ", "), parameters.size(), parameters.size() == 1 ? "" : "s", arguments.size());
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) bound[i] = Binder(kernel, i, Access::data(arguments[i])).bind();
}

}  // namespace simgpu
