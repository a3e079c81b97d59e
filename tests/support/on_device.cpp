// Runs a program on the default device, or tells Meson to skip it if there is none.
#include <unistd.h>
#include <simgpu/device.hpp>
#include <simgpu/error.hpp>

#include <cstdio>

int main(int /*count*/, char** words) try {
  static_cast<void>(simgpu::Device::open());
  ::execv(words[1], words + 1);
  std::perror(words[1]);
  return 1;
} catch (const simgpu::Error& error) {
  constexpr int skipped = 77;
  std::puts(error.what());
  return error.code() == simgpu::Errc::unavailable ? skipped : 1;
}
