#define BOOST_TEST_MODULE simgpu
#define BOOST_TEST_NO_MAIN
#include <simgpu/simgpu.hpp>

#include <boost/test/unit_test.hpp>

#include <iostream>

int main(int count, char** words) try {
  constexpr int skipped = 77;  // as Meson counts it
  try {
    const std::string name = simgpu::Device::open().properties().name;
    std::cout << "On " << name << '\n';
  } catch (const simgpu::Error& error) {
    std::cout << error.what() << '\n';
    return error.code() == simgpu::Errc::unavailable ? skipped : 1;
  }
  return boost::unit_test::unit_test_main(init_unit_test, count, words);
} catch (...) {
  return 1;
}
