#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "algorithms/recipe.hpp"

namespace simgpu::algorithms {

/// One queue's, so that its order is all the order that it needs.
struct Scratch {
  std::mutex mutex;
  std::map<std::size_t, Buffer<std::byte>> slots;
};

/// What the algorithms keep with a device.
class Workshop {
 public:
  explicit Workshop(const Device& own) : device(own), abilities(own.properties()) {}

  /// Nothing, while it only notes what is wanted.
  std::optional<Program> program_for(const Recipe& recipe);
  std::shared_ptr<Scratch> scratch_for(const Queue& queue);
  void release_scratch();

  const Device device;
  const Abilities abilities;
  /// Once set, it gets the text of each program in place of a build.
  std::optional<std::set<std::string>> wanted;

 private:
  std::mutex mutex_;
  std::map<std::string, Program> programs_;
  std::list<std::pair<std::uint64_t, std::shared_ptr<Scratch>>> scratch_;  // by queue, the last used first
};

/// The module of that text, if the library was built with one.
std::optional<std::string_view> precompiled_module(std::string_view text);

}  // namespace simgpu::algorithms
