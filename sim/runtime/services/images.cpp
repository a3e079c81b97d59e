// The services that report what only images can get wrong.
#include <fmt/format.h>

#include "runtime/services/call.hpp"

namespace simgpu::sim {

void service::outside_image(Call& call, std::uint64_t image, std::uint32_t writes, std::int32_t x, std::int32_t y,
                            std::int32_t z, std::int32_t width, std::int32_t height, std::int32_t depth) {
  if (!call.job().memory.checked()) return;
  const Target target = call.worker.target_at(image);
  const std::size_t axes = depth != 1 || z != 0 ? 3 : 1 + static_cast<std::size_t>(height != 1 || y != 0);
  const std::array at{x, y, z};
  const std::array size{width, height, depth};
  call.report().add(Finding::Kind::out_of_bounds, call.at(), target.base, [&](Finding& finding) {
    finding.message =
        fmt::format("{} at ({}) is outside the {} texels of {}{}", writes != 0 ? "write" : "read",
                    fmt::join(std::span(at).first(axes), ", "), fmt::join(std::span(size).first(axes), "x"),
                    name_of(target), writes != 0 ? "" : ", and has no sampler that clamps or repeats");
    attach_target(finding, {image, 0}, target);
  });
  if (writes == 0) call.report().taint(call.at().item);
  call.ends_launch = call.report().is_flooded();
}

void service::mistake_texels(Call& call, std::uint64_t image, std::uint32_t as_integers) {
  if (!call.job().memory.checked()) return;
  const Target target = call.worker.target_at(image);
  call.report().add(Finding::Kind::access_flags, call.at(), target.base, [&](Finding& finding) {
    finding.message = fmt::format("{} has channels that are {}", name_of(target),
                                  as_integers != 0 ? "reals or normalised, which need read_imagef and write_imagef"
                                                   : "integers, which need the functions that end in i or ui");
    attach_target(finding, {image, 0}, target);
  });
}

}  // namespace simgpu::sim
