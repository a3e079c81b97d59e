#define BOOST_TEST_MODULE brightness
#include "brightness.hpp"

#include <simgpu/boost_test.hpp>

#include <algorithm>

using Image = simgpu::Buffer2D<std::uint8_t>;

// This runs on the default backend, which may be a GPU.
BOOST_FIXTURE_TEST_CASE(only_the_given_part_is_counted, simgpu::test::DeviceFixture) {
  Image image(device, {.height = 20, .width = 30}, 10);
  image.view({.row = 15, .column = 25}).fill(200);
  BOOST_TEST(count_bright(image, 100) == 25U);
  BOOST_TEST(count_bright(image.view({.row = 18, .column = 1}), 100) == 10U);
}

BOOST_FIXTURE_TEST_CASE(the_image_stays_on_the_device, simgpu::test::SimFixture) {
  using simgpu::sim::Command;
  BOOST_TEST(count_bright(Image(device, {4, 4}, 200), 100) == 16U);
  const auto trace = simgpu::sim::Controls(device).trace();
  BOOST_TEST(std::ranges::count(trace, Command::Kind::launch, &Command::kind) == 1);
  BOOST_TEST(std::ranges::find(trace, Command::Kind::download, &Command::kind)->bytes == sizeof(std::uint32_t));
}

BOOST_FIXTURE_TEST_CASE(an_image_that_was_never_filled_is_noticed, simgpu::test::SimFixture) {
  SIMGPU_CHECK_FINDS(device, uninitialized, count_bright(Image(device, {4, 4}), 100));
}

BOOST_AUTO_TEST_CASE(no_failure_leaks_a_buffer) {
  const auto points = simgpu::sim::for_each_failure(
      [](const simgpu::Device& device) { BOOST_TEST(count_bright(Image(device, {4, 4}, 200), 100) == 16U); });
  BOOST_TEST(points > 0U);
}
