#include "compiler/clang/toolkit.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>
#include <algorithm>

namespace simgpu::compiler {
namespace {

/// The folder may have other packages' headers too. The toolkit's are links into its own folder, or have its names.
bool is_from_toolkit(const std::filesystem::directory_entry& entry) {
  static const llvm::Regex names(
      "^((crt|cub|cccl|thrust|nv|nvtx3|cooperative_groups)$|cu(da|blas|fft|rand|solver|sparse|pti|file|Complex)|npp|"
      "nv(rtc|jpeg|ToolsExt|JitLink|PTX|Fatbin|blas|functional)|sm_[0-9]|(cooperative_groups|mma|channel_descriptor|"
      "math_constants|host_(config|defines)|[a-z_]*(builtin|common|device|driver|library|math|surface|texture|vector)"
      "[a-z_]*_(types|functions|parameters))\\.h)");
  std::error_code absent;
  const std::filesystem::path home = std::filesystem::canonical(entry, absent).parent_path();
  return names.match(entry.path().filename().string()) ||
         (entry.is_symlink(absent) && !std::filesystem::equivalent(home, entry.path().parent_path(), absent) &&
          is_toolkit(home));
}

}  // namespace

bool is_toolkit(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::exists(folder / "cuda_runtime.h", absent) && std::filesystem::exists(folder / "crt", absent);
}

std::vector<std::filesystem::path> toolkit_headers(std::span<const std::filesystem::path> folders) {
  std::vector<std::filesystem::path> searched{"/usr/local/include", "/usr/include"};
  searched.insert(searched.end(), folders.begin(), folders.end());
  std::vector<std::filesystem::path> headers;
  for (const std::filesystem::path& folder : searched) {
    if (is_toolkit(folder))
      std::ranges::copy_if(std::filesystem::directory_iterator(std::filesystem::absolute(folder)),
                           std::back_inserter(headers), is_from_toolkit);
  }
  return headers;
}

std::string overlay_without_toolkit(std::span<const std::filesystem::path> folders) {
  llvm::json::Array roots;
  for (const std::filesystem::path& header : toolkit_headers(folders)) {
    if (llvm::json::isUTF8(header.string()))
      roots.push_back(llvm::json::Object{{"type", std::filesystem::is_directory(header) ? "directory-remap" : "file"},
                                         {"name", header.string()},
                                         {"external-contents", "/nonexistent"}});
  }
  return llvm::formatv("{0}", llvm::json::Value(llvm::json::Object{{"version", 0}, {"roots", std::move(roots)}})).str();
}

}  // namespace simgpu::compiler
