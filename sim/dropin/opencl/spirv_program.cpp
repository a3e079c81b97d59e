// Programs that come as SPIR-V, and their specialisation constants.
#include <cstring>
#include <map>

#include "compiler/spirv.hpp"
#include "dropin/opencl/program.hpp"

namespace simgpu::icd {
namespace {

enum Opcode : std::uint8_t {
  op_type_int = 21,
  op_type_float = 22,
  op_spec_constant_true = 48,
  op_spec_constant_false = 49,
  op_spec_constant = 50,
  op_decorate = 71,
};

cl_program create_with_spirv(cl_context context, const void* module, std::size_t bytes) {
  const auto program = std::make_shared<Program>(Context::from(context));
  require(module != nullptr && bytes != 0, CL_INVALID_VALUE, "there is no module");
  program->specialized = program->spirv = {static_cast<const char*>(module), bytes};
  require(is_spirv(program->spirv), CL_INVALID_VALUE, "it is no SPIR-V module");
  if (compiler::find_spirv_translator()) return program->hand_out();
  simulation().problem(compiler::missing_spirv_translator());
  throw Refusal(CL_INVALID_OPERATION, compiler::missing_spirv_translator());
}

/// Writes the value over the constant's default. A module names a constant, and has its type, before it defines it.
bool specialize(std::span<std::uint32_t> words, cl_uint id, std::size_t size, const void* value) {
  constexpr std::size_t header_words = 5;
  constexpr std::uint32_t spec_id = 1;
  std::map<std::uint32_t, std::size_t> type_bytes;
  std::vector<std::uint32_t> results;
  bool is_found = false;
  for (words = words.subspan(header_words); !words.empty(); words = words.subspan(words[0] >> 16)) {
    const std::size_t length = words[0] >> 16;
    require(length != 0 && length <= words.size(), CL_INVALID_PROGRAM, "the module is cut short");
    if (length < 3) continue;
    const std::uint32_t opcode = words[0] & 0xffff;
    if (opcode == op_decorate && length == 4 && words[2] == spec_id && words[3] == id) results.push_back(words[1]);
    if (opcode == op_type_int || opcode == op_type_float) type_bytes[words[1]] = words[2] / 8;
    if (opcode < op_spec_constant_true || opcode > op_spec_constant || std::ranges::count(results, words[2]) == 0)
      continue;
    const std::size_t wanted = opcode == op_spec_constant ? std::min(type_bytes[words[1]], 4 * (length - 3)) : 1;
    if (size != wanted || value == nullptr)
      refuse(CL_INVALID_VALUE, "constant {} needs a value of {} bytes", id, wanted);
    if (opcode == op_spec_constant) {
      std::ranges::fill(words.subspan(3, length - 3), 0);
      std::memcpy(&words[3], value, size);
    } else {
      words[0] =
          length << 16 | (*static_cast<const char*>(value) != 0 ? op_spec_constant_true : op_spec_constant_false);
    }
    is_found = true;
  }
  return is_found;
}

void set_constant(cl_program handle, cl_uint id, std::size_t size, const void* value) {
  std::string& module = Program::from(handle)->specialized;
  require(!module.empty(), CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
  std::vector<std::uint32_t> words(module.size() / 4);
  std::memcpy(words.data(), module.data(), module.size());
  if (!specialize(words, id, size, value)) refuse(CL_INVALID_SPEC_ID, "the module has no constant {}", id);
  std::memcpy(module.data(), words.data(), module.size());
}

}  // namespace

void add_spirv_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clCreateProgramWithIL, create_with_spirv);
  SIMGPU_ENTRY(clSetProgramSpecializationConstant, set_constant);
}

}  // namespace simgpu::icd
