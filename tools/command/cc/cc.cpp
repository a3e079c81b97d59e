#include "cc.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../child.hpp"
#include "../installation.hpp"
#include "../usage_error.hpp"
#include "../write_output.hpp"
#include "config.hpp"
#include "module/embedded_code.hpp"
#include "module/workspace.hpp"
#include "sources.hpp"
#include "support/files.hpp"
#include "toolkit.hpp"

namespace simgpu::command {
namespace {

using Goal = CcFlags::Goal;

constexpr const char* cc_help = R"(Builds a CUDA program for the simulator, with nvcc's flags.
Usage: simgpu cc [FLAG...] FILE...

  -c -dc -dlink -lib -shared -E -run -o FILE -x cu  What to make, and of what
  -ptx -cubin -fatbin                               Only the device's code, which is always PTX
  -I -isystem -include -D -U -std -O -g -w          As for any compiler
  -M -MM -MD -MMD -MP -MF -MT                       Rules for Make
  -L -l -Xlinker -Xcompiler -ccbin                  The host's tools
  -arch -gencode -rdc -fmad -ftz --use_fast_math    The device's code
  --options-file -forward-unknown-to-host-compiler  Flags from a file, and the host's with no -Xcompiler
  --cflags, --libs                                  Prints the flags for compiling or linking without simgpu cc

Flags that only tune a GPU's code are accepted. Any other is refused by name.
)";

/// CMake knows nvcc by those words, scripts look for its release in this form, and Meson takes what follows the last V.
constexpr const char* cc_version =
    "simgpu cc " SIMGPU_VERSION
    ", in the place of nvcc: NVIDIA (R) Cuda compiler driver\nCuda compilation tools, release 13.0, V13.0.0\n";

/// A library is never unloaded, since the runtime keeps pointers to its code and names.
Words runtime_flags() {
  const auto library = find_dropin("libsimgpu_cudart.so");
  Words words{library, "-Wl,-rpath," + library.parent_path().string(), "-Wl,-z,nodelete"};
  if (const auto own = find_shared_library()) words = words + Words{*own, "-Wl,-rpath," + own->parent_path().string()};
  return words;
}

/// Only the linker knows which objects of an archive it takes, so their code is read from what it has made.
void check_relocatable_code(const std::string& output) try {
  std::vector<TranslationUnit> units;
  for (ObjectFile& object : find_embedded_code(read_file(output).value_or(""))) {
    if (object.kind == ObjectFile::Kind::object) std::ranges::move(object.units, std::back_inserter(units));
  }
  if (!units.empty()) check_device_code(units);
} catch (...) {
  std::filesystem::remove(output);
  throw;
}

void link_objects(const CcFlags& flags) {
  const Workspace workspace;
  Words objects;
  for (const std::string& file : flags.inputs) {
    objects.push_back(language_of(flags, file) ? workspace.path(fmt::format("{}.o", objects.size())) : file);
    if (objects.back() != file) compile_source(flags, file, objects.back());
  }
  if (flags.goal == Goal::archive) {
    run_step(flags, Words{"ar", "qcs", workspace.path("archive")} + objects);
    return write_output(flags.output.value_or("a.a"), {workspace.read("archive")});
  }
  const std::string output = flags.output.value_or("a.out");
  run_step(flags, host_compiler(flags) + flags.host +
                      (flags.goal == Goal::shared_library ? Words{"-shared"} : Words{}) + objects + flags.linker +
                      runtime_flags() + Words{"-lstdc++", "-lm", "-pthread", "-o", output});
  check_relocatable_code(output);
}

/// Device code is linked when the program runs, so this step's object is empty.
void link_device_code(const CcFlags& flags) {
  for (const std::string& file : flags.inputs) {
    if (language_of(flags, file))
      throw UsageError(fmt::format("cannot honour -dlink on {}; compile it with -dc first", file));
  }
  run_step(flags,
           host_compiler(flags) + Words{"-x", "c++", "-c", "/dev/null", "-o", flags.output.value_or("a_dlink.o")});
}

void compile_each(const CcFlags& flags) {
  if (flags.output && flags.inputs.size() > 1) throw UsageError("-o names one file, and there are several to make");
  for (const std::string& file : flags.inputs) {
    if (!language_of(flags, file)) throw UsageError(fmt::format("{} is no source, and nothing is linked", file));
    const std::string object = std::filesystem::path(file).filename().replace_extension(flags.extension);
    compile_source(flags, file, flags.output.value_or(flags.goal <= Goal::device_code ? object : ""));
  }
}

void build(const CcFlags& flags) {
  if (flags.inputs.empty()) throw UsageError("there is no file to compile or link; see simgpu cc --help");
  for (const std::string& file : flags.inputs) {
    std::error_code absent;
    if (flags.output && std::filesystem::equivalent(file, *flags.output, absent))
      throw UsageError(fmt::format("{} is an input, and -o would overwrite it", file));
  }
  if (flags.goal == Goal::device_link) return link_device_code(flags);
  flags.goal >= Goal::objects ? compile_each(flags) : link_objects(flags);
}

/// Meson gives it a program that is built already, in quotes.
int build_and_run(const CcFlags& flags) {
  std::string program = flags.inputs.size() == 1 ? flags.inputs.front() : "";
  if (program.starts_with('"')) {
    std::erase(program, '"');
  } else {
    build(flags);
    program = flags.output.value_or("a.out");
  }
  return run_child({std::filesystem::absolute(program)}).status;
}

/// Names the parts of the toolkit that a compiler's log shows a program to want.
void explain_absences(std::string_view log) {
  const auto lacks = [&](const char* start) {
    return log.find(fmt::format("fatal error: '{}", start)) != std::string_view::npos;
  };
  if (!std::filesystem::exists(find_cccl()) &&
      std::ranges::any_of(std::array{"thrust/", "cub/", "cuda/", "nv/"}, lacks)) {
    fmt::print(stderr,
               "simgpu cc: Thrust, CUB and libcu++ are NVIDIA's CCCL. Name your copy with -I, or get it with\n"
               "  pip install --target '{}' " SIMGPU_CCCL_PACKAGE "\n",
               find_cccl_package().string());
  }
  constexpr std::array<std::pair<const char*, const char*>, 6> parts{{{"npp", "NPP"},
                                                                      {"cusolver", "cuSOLVER"},
                                                                      {"cudnn", "cuDNN"},
                                                                      {"nccl", "NCCL"},
                                                                      {"cublasLt", "cuBLASLt"},
                                                                      {"cuda_gl", "graphics interop"}}};
  for (const auto& [start, name] : parts) {
    if (lacks(start)) fmt::print(stderr, "simgpu cc: the simulator has no {}\n", name);
  }
}

void list_architectures(const char* prefix) {
  for (const int number : {75, 80, 86, 87, 89, 90}) fmt::print("{}_{}\n", prefix, number);
}

}  // namespace

int cc(const std::vector<std::string>& words) try {
  const CcFlags flags = parse_cc_flags(words);
  if (flags.is_verbose && flags.toolkit) describe_toolkit(*flags.toolkit, flags);
  if (flags.runs && flags.goal == Goal::program) return build_and_run(flags);
  switch (flags.goal) {
    case Goal::version: std::fputs(cc_version, stdout); break;
    case Goal::help: std::fputs(cc_help, stdout); break;
    case Goal::print_cflags:
      fmt::print("-D__SIMGPU_CC__ -isystem {} -idirafter {}\n", find_cuda_headers().string(), find_cccl().string());
      break;
    case Goal::print_libs: fmt::print("{}\n", fmt::join(runtime_flags(), " ")); break;
    case Goal::print_architectures: list_architectures("compute"); break;
    case Goal::print_codes: list_architectures("sm"); break;
    default: build(flags);
  }
  return 0;
} catch (const StepFailed&) {
  return 2;
} catch (const Error& error) {
  fmt::print(stderr, "simgpu cc: {}\n", error.what());
  explain_absences(error.what());
  return 2;
}

}  // namespace simgpu::command
