#pragma once

#include <stdexcept>
#include <string>

/// For code that both Boost.Test and the fuzzers run.
#define SIMGPU_REQUIRE(...) \
  ((__VA_ARGS__) ? void() : throw std::logic_error(__FILE__ ":" + std::to_string(__LINE__) + ": " #__VA_ARGS__))
