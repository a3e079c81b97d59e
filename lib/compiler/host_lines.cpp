#include "compiler/host_lines.hpp"

#include <dlfcn.h>
#include <link.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <filesystem>
#include <utility>

#include "compiler/clang/inputs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace simgpu::compiler {
namespace {

SourceLocation location_of(const llvm::DILineInfo& frame) {
  SourceLocation at{frame.FileName, frame.Line, frame.Column,
                    frame.FunctionName.substr(0, frame.FunctionName.find('('))};
  const std::string text = read_file(frame.FileName).value_or("");
  if (const auto lines = lines_of(text); frame.Line <= lines.size()) at.text = without_line_end(lines[frame.Line - 1]);
  std::error_code unknown;
  const auto near =
      std::filesystem::path(at.file).lexically_normal().lexically_relative(std::filesystem::current_path(unknown));
  if (!near.empty() && *near.begin() != "..") at.file = near;
  return at;
}

/// NVIDIA's may be installed anywhere.
bool is_toolkits(const std::filesystem::path& header) {
  std::filesystem::path folder = header.parent_path();
  if (folder.filename() == "crt") folder = folder.parent_path();
  std::error_code unknown;
  return std::filesystem::exists(folder / "crt" / "host_runtime.h", unknown);
}

bool is_users(const llvm::DILineInfo& frame) {
  return frame.Line != 0 && !is_library_header(frame.FileName) &&
         frame.FileName.find("/cuda_headers/") == std::string::npos && !is_toolkits(frame.FileName);
}

/// nvcc gives a kernel a function on the host, with the kernel's name and line. That calls a stub whose name holds the
/// kernel's mangled one, unless the optimiser has made the call a jump.
bool is_kernel_of(llvm::StringRef stub, const llvm::DILineInfo& frame) {
  llvm::StringRef name = frame.FunctionName;
  name.consume_front("void ");
  name = name.drop_front(name.starts_with("(anonymous namespace)") ? name.find(')') + 1 : 0);
  name = name.take_front(name.find_first_of("<("));
  name = name.substr(name.rfind(':') + 1);
  return stub.contains(std::to_string(name.size()) + name.str());
}

llvm::DIInliningInfo frames_at(const void* code) {
  Dl_info symbol{};
  link_map* library = nullptr;
  if (::dladdr1(code, &symbol, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) return {};
  const std::string file = *library->l_name != '\0' ? library->l_name : "/proc/self/exe";
  static auto& symbolizer = *new llvm::symbolize::LLVMSymbolizer;
  auto frames = symbolizer.symbolizeInlinedCode(file, {reinterpret_cast<std::uintptr_t>(code) - library->l_addr});
  if (frames) return std::move(*frames);
  llvm::consumeError(frames.takeError());
  return {};
}

}  // namespace

std::vector<SourceLocation> host_lines_of(std::span<const void* const> calls) {
  std::vector<SourceLocation> lines;
  std::string stub;
  for (const void* code : calls) {
    const llvm::DIInliningInfo frames = frames_at(code);
    for (unsigned i = 0; i < frames.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& frame = frames.getFrame(i);
      if (frame.FunctionName.find("__device_stub__") != std::string::npos) {
        stub = frame.FunctionName;
      } else if (!frame.FileName.ends_with(".stub.c") && !is_kernel_of(std::exchange(stub, {}), frame) &&
                 is_users(frame)) {
        lines.push_back(location_of(frame));
      }
    }
  }
  return lines;
}

}  // namespace simgpu::compiler
