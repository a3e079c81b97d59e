// nvJitLink. What it makes is its inputs' PTX, one after the other, which the driver loads as one module.
#include "nvJitLink.h"

#include <cstring>

#include "dropin/cuda/objects/fat_binary.hpp"
#include "dropin/cuda/objects/modules.hpp"
#include "support/files.hpp"

struct nvJitLink {
  std::string inputs{}, linked{}, errors{}, news{};
};

namespace simgpu::cudart::linker {
namespace {

nvJitLinkResult attempt(nvJitLinkHandle link, nvJitLinkResult failure, const std::function<void()>& work) try {
  if (link == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  work();
  return NVJITLINK_SUCCESS;
} catch (const std::exception& error) {
  link->errors += fmt::format("{}\n", error.what());
  return failure;
}

nvJitLinkResult tell_size(nvJitLinkHandle link, std::string nvJitLink::* text, std::size_t* size) {
  if (link == nullptr || size == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  *size = (link->*text).size() + 1;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult tell_text(nvJitLinkHandle link, std::string nvJitLink::* text, void* target) {
  if (link == nullptr || target == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  std::memcpy(target, (link->*text).c_str(), (link->*text).size() + 1);
  return NVJITLINK_SUCCESS;
}

}  // namespace
}  // namespace simgpu::cudart::linker

using namespace simgpu::cudart;

nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor) {
  if (major == nullptr || minor == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  *major = CUDART_VERSION / 1000;
  *minor = CUDART_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

// The other options steer the making of machine code.
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* link, uint32_t count, const char** options) {
  if (link == nullptr || (count != 0 && options == nullptr)) return NVJITLINK_ERROR_NULL_INPUT;
  *link = new nvJitLink;
  const auto names_architecture = [](const char* word) {
    return word != nullptr && std::string_view(word).starts_with("-arch");
  };
  return std::any_of(options, options + count, names_architecture) ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_MISSING_ARCH;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link) {
  if (link == nullptr || *link == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  delete std::exchange(*link, nullptr);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType /*type*/, const void* data, size_t size,
                                 const char* /*name*/) {
  if (data == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  return linker::attempt(link, NVJITLINK_ERROR_INVALID_INPUT,
                         [&] { link->inputs += ptx_in({static_cast<const char*>(data), size}) + '\n'; });
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType /*type*/, const char* file) {
  if (file == nullptr) return NVJITLINK_ERROR_NULL_INPUT;
  return linker::attempt(link, NVJITLINK_ERROR_INVALID_INPUT, [&] {
    const auto bytes = simgpu::read_file(file);
    if (!bytes) throw std::runtime_error(fmt::format("cannot read {}: {}", file, simgpu::last_system_error()));
    link->inputs += ptx_in(*bytes) + '\n';
  });
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  return linker::attempt(link, NVJITLINK_ERROR_INTERNAL, [&] {
    compile_ptx(link->inputs);
    link->linked = link->inputs;
  });
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle link, size_t* size) {
  return linker::tell_size(link, &nvJitLink::linked, size);
}
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle link, void* code) {
  return linker::tell_text(link, &nvJitLink::linked, code);
}
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle link, size_t* size) {
  return linker::tell_size(link, &nvJitLink::linked, size);
}
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle link, char* ptx) {
  return linker::tell_text(link, &nvJitLink::linked, ptx);
}
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle link, size_t* size) {
  return linker::tell_size(link, &nvJitLink::errors, size);
}
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle link, char* log) {
  return linker::tell_text(link, &nvJitLink::errors, log);
}
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle link, size_t* size) {
  return linker::tell_size(link, &nvJitLink::news, size);
}
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle link, char* log) {
  return linker::tell_text(link, &nvJitLink::news, log);
}
