#include "support/support.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>

namespace simgpu::test {

namespace fs = std::filesystem;
using boost::test_tools::assertion_result;

namespace {

Backend default_backend() {
  static const Backend backend = Device::open().backend();
  return backend;
}

}  // namespace

assertion_result fails(Errc code, const std::vector<std::string>& words, const std::function<void()>& work) {
  assertion_result result(false);
  try {
    work();
    result.message() << "nothing was thrown";
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const auto is_said = [&](const std::string& word) { return message.find(word) != std::string_view::npos; };
    if (error.code() == code && std::ranges::all_of(words, is_said)) return true;
    result.message() << "the error was " << error.code() << ": " << message;
  }
  return result;
}

std::function<assertion_result(boost::unit_test::test_unit_id)> runs_on(Backend backend) {
  return [backend](boost::unit_test::test_unit_id) {
    assertion_result result(default_backend() == backend);
    result.message() << "it is for the " << backend << " backend";
    return result;
  };
}

assertion_result runs_cuda(boost::unit_test::test_unit_id /*test*/) {
  assertion_result result(default_backend() != Backend::opencl);
  result.message() << "the OpenCL backend takes no CUDA C++";
  return result;
}

std::string captured(std::FILE* stream, const std::function<void()>& work) {
  Scratch scratch;
  const fs::path file = scratch.write("text", "");
  {
    const auto point_at = [stream](int target) {
      std::fflush(stream);
      ::dup2(target, ::fileno(stream));
      ::close(target);
    };
    const int before = ::dup(::fileno(stream));
    const std::shared_ptr<void> restore(nullptr, [&](void*) { point_at(before); });
    point_at(::open(file.c_str(), O_WRONLY));
    work();
  }
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "simgpu-test-XXXXXX";
  BOOST_REQUIRE(::mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, const std::string& text) {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

Setting::Setting(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  ::setenv(name, value.c_str(), 1);
}

Setting::~Setting() {
  if (before_) {
    ::setenv(name_, before_->c_str(), 1);
  } else {
    ::unsetenv(name_);
  }
}

}  // namespace simgpu::test
