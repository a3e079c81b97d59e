#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                        \
  do {                                                                                     \
    const cudaError_t status = (call);                                                     \
    if (status != cudaSuccess) {                                                           \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      std::exit(3);                                                                        \
    }                                                                                      \
  } while (0)

// Prints a result, and ends the program if the host's own differs from it.
inline void show(const char* name, double value, double reference, double tolerance = 0) {
  std::printf("%s %.9g\n", name, value);
  if (std::fabs(value - reference) <= tolerance * std::fmax(1.0, std::fabs(reference))) return;
  std::fprintf(stderr, "%s should be %.9g\n", name, reference);
  std::exit(4);
}

// The same numbers in [0, 1) with every compiler.
inline float noise(unsigned index) {
  index = (index ^ (index >> 15) ^ 0x5bd1U) * 0x2c1b3c6dU;
  index = (index ^ (index >> 12)) * 0x297a2d39U;
  return static_cast<float>(index >> 8) / (1 << 24);
}
