/// What the C++ tests share.
#pragma once

#include <simgpu/sim.hpp>

#include <boost/test/unit_test.hpp>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace simgpu::test {

using boost::test_tools::per_element;
using sim::findings_of;

/// Passes if `work` throws an `Error` with that code, whose message has each of `words`.
boost::test_tools::assertion_result fails(Errc code, const std::vector<std::string>& words,
                                          const std::function<void()>& work);

/// A precondition: the default device takes CUDA C++.
boost::test_tools::assertion_result runs_cuda(boost::unit_test::test_unit_id test);

/// A precondition: the default device has that backend.
std::function<boost::test_tools::assertion_result(boost::unit_test::test_unit_id)> runs_on(Backend backend);

/// Launches the program's kernel `k` with a buffer of `values`, and returns what it leaves there.
template <class T>
std::vector<T> run(const Device& device, const Program& program, const Launch& shape, const std::vector<T>& values) {
  const Buffer<T> buffer(device, values);
  program.kernel("k").launch(shape, buffer);
  return buffer.to_vector();
}

template <class T>
std::vector<T> run_opencl(const std::string& source, const Launch& shape, const std::vector<T>& values,
                          const BuildOptions& options = {}) {
  const Device device = Device::open();
  return run(device, Program::opencl(device, source, options), shape, values);
}

template <class T>
std::vector<T> run_cuda(const std::string& source, const Launch& shape, const std::vector<T>& values,
                        const BuildOptions& options = {}) {
  const Device device = Device::open();
  return run(device, Program::cuda(device, source, options), shape, values);
}

/// `element(0)`, `element(1)`, ...
template <class Element>
auto tabulate(int count, const Element& element) {
  std::vector<std::decay_t<decltype(element(0))>> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(element(i));
  return values;
}

/// What `work` writes to `stream`, which is `stdout` or `stderr`.
std::string captured(std::FILE* stream, const std::function<void()>& work);

/// A folder that lasts as long as this does.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Makes the file's folders too, and returns its whole path.
  std::filesystem::path write(const std::string& name, const std::string& text);

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable for as long as this lasts.
class Setting {
 public:
  Setting(const char* name, const std::string& value);
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

}  // namespace simgpu::test

/// Checks that evaluating `expression` throws an error with `code` and all of the words that follow.
#define CHECK_FAILS(expression, code, ...) \
  BOOST_TEST(simgpu::test::fails(simgpu::Errc::code, {__VA_ARGS__}, [&] { static_cast<void>(expression); }))
