/// A target is a function of some bytes. Refusing them is fine; any other exception, and any crash, is a failure.
#pragma once

#include <filesystem>
#include <string_view>

#include "support/require.hpp"

namespace simgpu::fuzz {

void npy(std::string_view bytes);
void words(std::string_view bytes);
void profile(std::string_view bytes);
void suppressions(std::string_view bytes);
void module(std::string_view bytes);
void cache(std::string_view bytes);
void sim_file(std::string_view bytes);
void json_report(std::string_view bytes);
void c_source(std::string_view bytes);
void whole_ptx(std::string_view bytes);
void fat_binary(std::string_view bytes);
void api(std::string_view bytes);

/// A file with those bytes, until the next call.
std::filesystem::path file_with(std::string_view bytes);

/// Calls `work`, and lets it refuse with a `Refusal` that says something.
template <class Refusal, class Work>
void may_refuse(const Work& work) {
  try {
    work();
  } catch (const Refusal& refusal) {
    SIMGPU_REQUIRE(*refusal.what() != '\0');
  }
}

}  // namespace simgpu::fuzz
