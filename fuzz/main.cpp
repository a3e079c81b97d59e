// All targets are in one program, since linking is slow. SIMGPU_FUZZ names the one to run.
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "support/environment.hpp"
#include "support/files.hpp"
#include "target.hpp"

namespace simgpu::fuzz {

std::filesystem::path file_with(std::string_view bytes) {
  static const std::string path = "/proc/self/fd/" + std::to_string(::memfd_create("input", 0));
  SIMGPU_REQUIRE(write_file(path, bytes));
  return path;
}

}  // namespace simgpu::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fuzz = simgpu::fuzz;
  static const auto target = std::map<std::string, void (*)(std::string_view)>{
      {"npy", fuzz::npy},
      {"words", fuzz::words},
      {"profile", fuzz::profile},
      {"suppressions", fuzz::suppressions},
      {"module", fuzz::module},
      {"cache", fuzz::cache},
      {"sim_file", fuzz::sim_file},
      {"report", fuzz::json_report},
      {"c_source", fuzz::c_source},
      {"ptx", fuzz::whole_ptx},
      {"fat_binary", fuzz::fat_binary},
      {"api", fuzz::api}}.at(simgpu::environment("SIMGPU_FUZZ").value_or(""));
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
