#pragma once

#include <simgpu/export.hpp>

#include <cstdint>

namespace simgpu::sim {

/// While a thread has one, it runs simgpu's code and not the program's, so its accesses are no findings. When the last
/// ends, the program goes on, and the pages that it shares with guarded bytes are watched again.
class SIMGPU_API OwnWork {
 public:
  /// Whether the program's other threads could learn from the work that a callback has asked for it.
  enum class Shows : std::uint8_t { perhaps, never };

  explicit OwnWork(Shows shows = Shows::perhaps) { begin(shows); }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() { end(); }

  static void begin(Shows shows = Shows::perhaps);
  static void end();
  static bool is_under_way();
  /// For the start of a thread of simgpu's own.
  static void take_thread();
};

/// While a thread of simgpu's has one, it runs the program's code.
class ProgramsWork {
 public:
  ProgramsWork();
  ProgramsWork(const ProgramsWork&) = delete;
  ProgramsWork& operator=(const ProgramsWork&) = delete;
  ~ProgramsWork();
};

}  // namespace simgpu::sim
