#include "runtime/image.hpp"

#include "module/encoding.hpp"

namespace simgpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLocation, file, line, column, function, text)

namespace sim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, frames, access, alignment, loop_depth, operation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, kind, name, element, size, offset, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelImage, object, sites, variables, argument_offsets, argument_bytes, local_bytes,
                                   private_bytes, frame_bytes, widest_access, suspends, recursive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relocation, offset, variable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramVariable, symbol, name, element, constant, size, bytes, relocations)

std::string encode(const KernelImage& image) { return to_cbor(image); }
std::string encode(const ProgramImage& image) { return to_cbor(image); }
std::optional<KernelImage> decode_kernel_image(std::string_view bytes) { return from_cbor<KernelImage>(bytes); }
std::optional<ProgramImage> decode_program_image(std::string_view bytes) { return from_cbor<ProgramImage>(bytes); }

}  // namespace sim
}  // namespace simgpu
