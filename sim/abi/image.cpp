#include "abi/image.hpp"

#include "module/measure_encoding.hpp"

namespace simgpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLocation, file, line, column, function, text)

namespace sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, frames, is_in_library, access, traits, order, scope, spaces, is_fence,
                                   alignment, loop_depth, operation, flags, use, sources, variable, parameter,
                                   is_restricted, stays_near, unlocked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Usage, is_written, shift, is_used, has_flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeldPointer, parameter, offset, usage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, kind, name, element, size, offset, index, usage, skew)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelImage, tier, hooks, measures, length, has_restrict, object, sites, variables,
                                   argument_offsets, held_pointers, parameter_usage, other_usage, argument_bytes,
                                   local_bytes, private_bytes, frame_bytes, widest_access, suspends, preempts,
                                   recursive, has_independent_groups, has_clusters, launches_children, may_signal,
                                   blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relocation, offset, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramVariable, symbol, name, element, constant, size, skew, bytes, relocations)

std::string encode(const KernelImage& image) { return to_cbor(image); }
std::string encode(const ProgramImage& image) { return to_cbor(image); }
std::optional<KernelImage> decode_kernel_image(std::string_view bytes) { return from_cbor<KernelImage>(bytes); }
std::optional<ProgramImage> decode_program_image(std::string_view bytes) { return from_cbor<ProgramImage>(bytes); }

}  // namespace sim
}  // namespace simgpu
