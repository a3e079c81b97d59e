// The disk cache, and a compiler that is missing or broken.
#include <fstream>
#include <future>

#include "support/support.hpp"

namespace simgpu::test {
namespace {

namespace fs = std::filesystem;

struct OwnCache {
  OwnCache() { scratch.write("second/value.h", "#define VALUE 1"); }

  [[nodiscard]] int value() const {
    const Device device = sim::open();
    const auto program = Program::opencl(device, "#include <value.h>\nkernel void k(global int* p) { *p = VALUE; }",
                                         {.include_paths = {scratch.path() / "first", scratch.path() / "second"}});
    return run(device, program, {.global = 1}, std::vector{0}).front();
  }

  [[nodiscard]] std::map<fs::path, fs::file_time_type> entries() const {
    std::map<fs::path, fs::file_time_type> found;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path() / "cache")) {
      if (entry.is_regular_file()) found[entry] = entry.last_write_time();
    }
    return found;
  }

  fs::path script(const std::string& text) {
    fs::path file = scratch.write("clang", "#!/bin/sh\n" + text);
    fs::permissions(file, fs::perms::owner_all);
    return file;
  }

  Scratch scratch;
  Setting folder{"SIMGPU_CACHE_DIR", scratch.path() / "cache"};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(cache, OwnCache)

BOOST_AUTO_TEST_CASE(a_second_build_compiles_nothing) {
  BOOST_TEST(value() == 1);
  const auto before = entries();
  BOOST_TEST(!before.empty());
  BOOST_TEST(value() == 1);
  BOOST_TEST((entries() == before));
}

BOOST_AUTO_TEST_CASE(a_changed_header_is_seen_whatever_its_date) {
  BOOST_TEST(value() == 1);
  const auto date = fs::last_write_time(scratch.path() / "second/value.h");
  fs::last_write_time(scratch.write("second/value.h", "#define VALUE 2"), date);
  BOOST_TEST(value() == 2);
}

BOOST_AUTO_TEST_CASE(a_new_header_that_hides_another_is_seen) {
  BOOST_TEST(value() == 1);
  scratch.write("first/value.h", "#define VALUE 3");
  BOOST_TEST(value() == 3);
}

BOOST_AUTO_TEST_CASE(damaged_entries_are_replaced) {
  BOOST_TEST(value() == 1);
  for (const auto& [file, date] : entries()) std::fstream(file).seekp(200) << "damage";
  BOOST_TEST(value() == 1);
  for (const auto& [file, date] : entries()) fs::resize_file(file, 10);
  BOOST_TEST(value() == 1);
  for (const auto& [file, date] : entries()) BOOST_TEST(fs::file_size(file) > 10U);
}

BOOST_AUTO_TEST_CASE(a_cache_that_cannot_be_written_is_done_without) {
  const Setting blocked("SIMGPU_CACHE_DIR", scratch.write("file", "") / "cache");
  BOOST_TEST(value() == 1);
}

BOOST_AUTO_TEST_CASE(builds_at_once_share_a_cold_cache) {
  const auto builds = [&] { return std::async(std::launch::async, [&] { return value(); }); };
  std::array results{builds(), builds(), builds(), builds(), builds(), builds()};
  for (auto& result : results) BOOST_TEST(result.get() == 1);
}

BOOST_AUTO_TEST_CASE(a_missing_clang_says_how_to_get_it) {
  const Setting clang("SIMGPU_CLANG", scratch.path() / "absent");
  CHECK_FAILS(value(), unavailable, "absent", "apt install clang-" SIMGPU_TEST_LLVM);
}

BOOST_AUTO_TEST_CASE(a_clang_that_crashes_or_does_nothing_is_an_error) {
  const Setting clang("SIMGPU_CLANG", script("kill -KILL $$"));
  CHECK_FAILS(value(), compile_failed, "crashed or was killed");
  script("exit 0");
  CHECK_FAILS(value(), unavailable, "does not work as Clang " SIMGPU_TEST_LLVM);
}

BOOST_AUTO_TEST_CASE(cuda_headers_come_precompiled_unless_clang_refuses_them) {
  const fs::path calls = scratch.path() / "calls";
  const auto calls_for = [&](const std::string& with_precompiled, const BuildOptions& options) {
    const Setting clang("SIMGPU_CLANG", script("case \"$*\" in *-include-pch*) printf P >>'" + calls.string() + "'; " +
                                               with_precompiled + ";; *) printf H >>'" + calls.string() +
                                               "';; esac\nexec " SIMGPU_TEST_CLANG " \"$@\""));
    fs::remove(calls);
    const Device device = sim::open();
    const auto program = Program::cuda(device, "__global__ void k(int* p) { *p = (int)sqrtf(*p); }", options);
    BOOST_TEST(run(device, program, {.global = 1}, std::vector{49}).front() == 7);
    return std::string(std::istreambuf_iterator<char>(std::ifstream(calls).rdbuf()), {});
  };
  BOOST_TEST(calls_for("true", {}) == "P");
  BOOST_TEST(calls_for("exit 1", {.name = "other.cu"}) == "PH");
  BOOST_TEST(calls_for("true", {.defines = {{"NDEBUG", "1"}}}) == "H");
}

BOOST_AUTO_TEST_CASE(a_missing_libclc_says_how_to_get_it) {
  const Setting libclc("SIMGPU_LIBCLC", scratch.path() / "absent");
  CHECK_FAILS(Program::opencl(sim::open(), "kernel void k(global float* p) { *p = cosh(*p); }"), unavailable,
              "libclc-" SIMGPU_TEST_LLVM);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace simgpu::test
