// Profiles and suppressions.
#include <simgpu/sim.hpp>

#include "checks/selection.hpp"
#include "checks/suppression.hpp"
#include "target.hpp"

namespace simgpu::fuzz {

/// A device that a profile can open can also run a kernel, or refuses it.
void profile(std::string_view bytes) {
  may_refuse<Error>([&] {
    const Device device = sim::open({.profile = sim::Profile::load(file_with(bytes))});
    const Buffer<int> cells(device, 6, 1);
    // Another architecture would be another run of Clang.
    const auto program = Program::opencl(device,
                                         "kernel void k(global int* p) { local int own; own = 2; "
                                         "barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] += own; }",
                                         {.architecture = "sm_90"});
    program.kernel("k").launch({.global = 6}, cells);
    SIMGPU_REQUIRE(sim::findings_of(device).empty() && cells.to_vector() == std::vector(6, 3));
  });
}

void suppressions(std::string_view bytes) {
  may_refuse<Error>([&] { sim::Checks::parse(bytes); });
  may_refuse<Error>([&] {
    Finding finding{.kernel = "ns::sum<float, 2>", .where = {"src/sum.cu", 12}, .callers = {{"a b.h", 3}}};
    for (const auto& rule : sim::Suppression::parse(bytes)) {
      finding.kind = Finding::Kind::data_race;
      static_cast<void>(rule.hides(finding));
      finding.kind = Finding::Kind::hang;
      SIMGPU_REQUIRE(!rule.hides(finding));
    }
  });
}

}  // namespace simgpu::fuzz
