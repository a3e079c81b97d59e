#include "compiler/host_lines.hpp"

#include <dlfcn.h>
#include <link.h>
#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <filesystem>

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

bool is_users(const llvm::DILineInfo& frame) {
  return frame.Line != 0 && !is_library_header(frame.FileName) &&
         frame.FileName.find("/cuda_headers/") == std::string::npos;
}

}  // namespace

std::vector<SourceLocation> host_lines_at(const void* code) {
  Dl_info symbol{};
  link_map* library = nullptr;
  if (::dladdr1(code, &symbol, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) return {};
  const std::string file = *library->l_name != '\0' ? library->l_name : "/proc/self/exe";
  static auto& symbolizer = *new llvm::symbolize::LLVMSymbolizer;
  auto frames = symbolizer.symbolizeInlinedCode(file, {reinterpret_cast<std::uintptr_t>(code) - library->l_addr});
  if (!frames) {
    llvm::consumeError(frames.takeError());
    return {};
  }
  std::vector<SourceLocation> lines;
  for (unsigned i = 0; i < frames->getNumberOfFrames(); ++i) {
    if (is_users(frames->getFrame(i))) lines.push_back(location_of(frames->getFrame(i)));
  }
  return lines;
}

}  // namespace simgpu::compiler
