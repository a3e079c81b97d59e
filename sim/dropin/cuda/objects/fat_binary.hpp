/// The forms in which CUDA's programs hold device code. A fat binary is a list of entries, each with PTX or machine
/// code for one architecture, perhaps compressed.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace simgpu::cudart {

bool is_fat_binary(const void* image);

/// The bytes of an image that comes with no size. Of machine code it gives only the start.
std::string_view image_at(const void* image);

/// The text itself, or of a fat binary the PTX that an H100 would pick. Throws `Errc::unsupported` if there is none,
/// and `Errc::invalid_module` if the fat binary is damaged.
std::string ptx_in(std::string_view image);

/// A thread's registers, by the kernel's symbol.
using Registers = std::map<std::string, std::size_t>;

/// What NVIDIA's assembler has noted in a fat binary's machine code, if there is any. Of several architectures it takes
/// the one that is nearest to an H100's.
Registers registers_in(std::string_view image);

}  // namespace simgpu::cudart
