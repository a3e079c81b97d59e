// Compiling and linking. Each has ended when its call returns, even if there is a callback.
#include "compiler/compiler.hpp"
#include "compiler/opencl_options.hpp"
#include "dropin/opencl/callbacks.hpp"
#include "dropin/opencl/platform.hpp"
#include "dropin/opencl/program.hpp"
#include "module/digest.hpp"
#include "support/environment.hpp"

namespace simgpu::icd {
namespace {

using BuildNotify = void(CL_CALLBACK*)(cl_program, void*);
using Headers = std::map<std::string, std::string>;

/// What the three calls have in common.
struct Request {
  Request(cl_uint count, const cl_device_id* devices, const char* text, BuildNotify callback, void* user_data)
      : options(text != nullptr ? text : ""), notify(callback), data(user_data) {
    check_devices(count, devices);
    require(notify != nullptr || data == nullptr, CL_INVALID_VALUE, "there is user data for no callback");
  }

  std::string options;
  BuildNotify notify;
  void* data;
};

struct FailureCodes {
  cl_int options, source;
};

/// Runs `work`, and keeps its outcome in the program.
void attempt(const std::shared_ptr<Program>& program, const Request& request, FailureCodes codes,
             const std::function<void()>& work) {
  require(program->kernel_count == 0, CL_INVALID_OPERATION, "the program has kernel objects; release them first");
  program->status = CL_BUILD_ERROR;
  program->options = request.options;
  program->log.clear();
  program->executable.reset();
  cl_int code = CL_SUCCESS;
  try {
    work();
    program->status = CL_BUILD_SUCCESS;
  } catch (const Error& error) {
    program->log += error.what();
    code = error.code() == Errc::invalid_argument ? codes.options : codes.source;
    if (error.code() != Errc::invalid_argument && error.code() != Errc::compile_failed)
      simulation().problem(error.what());
    if (program->has_text()) program->binary.reset();
  }
  if (request.notify != nullptr && code != codes.options) {
    post_callback([own = program, request] { request.notify(own->handle(), request.data); });
  }
  if (code != CL_SUCCESS) throw Refusal(code, program->log);
}

void compile(Program& program, const Headers& headers) {
  const std::string text = program.source.value_or(program.specialized);
  compiler::CompilerOptions options =
      compiler::parse_compiler_options(program.options + ' ' + environment("SIMGPU_BUILD_OPTIONS").value_or(""));
  // Findings need a file's name, and one that is the same in every run.
  options.build.name = fmt::format("program-{:.6}.{}", digest(text), is_spirv(text) ? "spv" : "cl");
  options.build.headers = headers;
  if (text.find("include") != std::string::npos) options.build.include_paths.emplace_back(".");  // as drivers do
  Source source = make_source(Language::opencl, text, options.build);
  source.clang_flags = {"-U__OPENCL_VERSION__", "-D__OPENCL_VERSION__=300"};  // the device's, under every standard
  source.clang_flags.insert(source.clang_flags.end(), options.clang_flags.begin(), options.clang_flags.end());
  TranslationUnit unit = compiler::compile_unit(simulation().device().adapt(std::move(source)));
  program.log = unit.log;
  program.has_argument_info = options.keeps_argument_info;
  program.binary = {ObjectFile::Kind::object, {std::move(unit)}};
}

void make_executable(Program& program) {
  if (!program.binary) return;
  program.executable = std::make_shared<Executable>(simulation().support().load(compiler::link(program.binary->units)));
  program.binary->kind = ObjectFile::Kind::executable;
}

void build_program(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                   BuildNotify notify, void* data) {
  const auto program = Program::from(handle);
  const Request request(count, devices, options, notify, data);
  require(!program->is_from_link, CL_INVALID_OPERATION, "the program was made by clLinkProgram");
  attempt(program, request, {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE}, [&] {
    if (program->has_text()) {
      compile(*program, {});
    } else {
      program->has_argument_info = compiler::parse_compiler_options(request.options).keeps_argument_info;
    }
    make_executable(*program);
  });
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                     cl_uint header_count, const cl_program* header_programs, const char** header_names,
                     BuildNotify notify, void* data) {
  const auto program = Program::from(handle);
  const Request request(count, devices, options, notify, data);
  require((header_count == 0) == (header_programs == nullptr) && (header_count == 0) == (header_names == nullptr),
          CL_INVALID_VALUE, "the lists of headers and their length disagree");
  Headers headers;
  for (cl_uint i = 0; i < header_count; ++i) {
    require(header_names[i] != nullptr, CL_INVALID_VALUE, "a header's name is null");
    headers.emplace(header_names[i], Program::from(header_programs[i])->source.value_or(""));
  }
  require(program->has_text(), CL_INVALID_OPERATION, "the program has no source");
  attempt(program, request, {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
          [&] { compile(*program, headers); });
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint input_count, const cl_program* inputs, BuildNotify notify, void* data) {
  const auto program = std::make_shared<Program>(Context::from(context));
  const Request request(count, devices, options, notify, data);
  require(input_count != 0 && inputs != nullptr, CL_INVALID_VALUE, "the list of programs is empty");
  ObjectFile joined{ObjectFile::Kind::library};
  for (cl_program handle : std::span(inputs, input_count)) {
    const auto input = Program::from(handle);
    if (!input->binary || input->binary->kind == ObjectFile::Kind::executable)
      refuse(CL_INVALID_OPERATION, "an input is no compiled object and no library");
    joined.units.insert(joined.units.end(), input->binary->units.begin(), input->binary->units.end());
    program->has_argument_info |= input->has_argument_info;
  }
  program->is_from_link = true;
  try {
    attempt(program, request, {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE}, [&] {
      const bool makes_library = compiler::parse_linker_options(request.options);
      program->binary = std::move(joined);
      if (!makes_library) make_executable(*program);
    });
  } catch (Refusal& refusal) {
    program->binary.reset();
    if (refusal.code == CL_LINK_PROGRAM_FAILURE) refusal.made = program->hand_out();  // for its log
    throw;
  }
  return program->hand_out();
}

}  // namespace

void add_build_entries(cl_icd_dispatch& table) {
  SIMGPU_ENTRY(clBuildProgram, build_program);
  SIMGPU_ENTRY(clCompileProgram, compile_program);
  SIMGPU_ENTRY(clLinkProgram, link_program);
}

}  // namespace simgpu::icd
