#include "module/workspace.hpp"

#include <array>
#include <cstdlib>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace simgpu {

namespace fs = std::filesystem;

Workspace::Workspace() {
  const std::array<std::string, 3> parents{environment("TMPDIR").value_or("/tmp"), "/tmp", "/dev/shm"};
  for (const std::string& parent : parents) {
    std::error_code ignored;
    std::string name = fs::absolute(parent, ignored) / "simgpu-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) continue;
    folder_ = name;
    return;
  }
  fail(Errc::unavailable, "cannot make a temporary folder for the compiler: {}; set TMPDIR to a writable folder",
       last_system_error());
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Workspace::write(std::string_view name, std::string_view contents) const {
  const fs::path file = folder_ / name;
  std::error_code ignored;  // a failure shows when the file is written
  fs::create_directories(file.parent_path(), ignored);
  if (write_file(file, contents)) return;
  fail(Errc::unavailable, "cannot write the compiler's input {}: {}; set TMPDIR to a folder with room", file.string(),
       last_system_error());
}

std::string Workspace::read(std::string_view name) const { return read_file(folder_ / name).value_or(""); }

}  // namespace simgpu
