// Makes NVIDIA's NVRTC and nvJitLink give PTX where a program asks them for machine code. The program hands that to
// the driver unread. This library is preloaded, so it uses nothing of C++'s that a process may have its own copy of.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#define SIMGPU_INTERPOSE extern "C" __attribute__((visibility("default"))) int

namespace {

constexpr int success = 0, internal_error = 11;

/// Python's packages load these libraries for themselves alone.
template <class... Args>
int call_own(const char* name, Args... args) {
  void* function = ::dlsym(RTLD_NEXT, name);
  for (const char* library : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvJitLink.so.13", "libnvJitLink.so.12"}) {
    void* loaded = function == nullptr ? ::dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (loaded != nullptr) function = ::dlsym(loaded, name);
  }
  return function != nullptr ? reinterpret_cast<int (*)(Args...)>(function)(args...) : internal_error;
}

bool has_option(const char* const* options, unsigned count, std::initializer_list<const char*> names) {
  for (unsigned i = 0; i < count; ++i) {
    for (const char* name : names) {
      if (options[i] != nullptr && std::strcmp(options[i] + std::strspn(options[i], "-"), name) == 0) return true;
    }
  }
  return false;
}

/// A list of options, with room for one more.
class Options {
 public:
  Options(const char* const* given, unsigned count)
      : words_(static_cast<const char**>(std::calloc(count + 1, sizeof(char*)))), count_(count) {
    for (unsigned i = 0; i < count; ++i) words_[i] = given[i];
  }
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;
  ~Options() { std::free(static_cast<void*>(words_)); }

  void add(const char* word) { words_[count_++] = word; }
  [[nodiscard]] const char** words() const { return words_; }
  [[nodiscard]] unsigned count() const { return count_; }

 private:
  const char** words_;
  unsigned count_;
};

/// nvJitLink makes PTX only of LTO IR. Inputs that are PTX already are kept here, and go before that.
struct Link {
  void* handle;
  char* text;
  std::size_t length;
  bool has_other_inputs;
  Link* next;
};

pthread_mutex_t links_lock = PTHREAD_MUTEX_INITIALIZER;
Link* links = nullptr;

Link& link_of(void* handle) {
  ::pthread_mutex_lock(&links_lock);
  Link* found = links;
  while (found != nullptr && found->handle != handle) found = found->next;
  if (found == nullptr) {
    found = static_cast<Link*>(std::malloc(sizeof(Link)));
    *found = {handle, nullptr, 0, false, links};
    links = found;
  }
  ::pthread_mutex_unlock(&links_lock);
  return *found;
}

/// How many bytes of PTX nvJitLink has made, with the 0 that ends them. None if it has made machine code.
std::size_t linked_ptx_bytes(const Link& link) {
  std::size_t size = 1;
  return !link.has_other_inputs || call_own("nvJitLinkGetLinkedPtxSize", link.handle, &size) == success ? size : 0;
}

}  // namespace

SIMGPU_INTERPOSE nvrtcCompileProgram(void* program, int count, const char* const* given) {
  if (count < 0 || (count != 0 && given == nullptr)) return call_own("nvrtcCompileProgram", program, count, given);
  Options options(given, count);
  char architecture[64];  // NOLINT(modernize-avoid-c-arrays)
  for (int i = 0; i < count; ++i) {
    const char* number =
        given[i] != nullptr && std::strstr(given[i], "arch") != nullptr ? std::strstr(given[i], "=sm_") : nullptr;
    if (number == nullptr) continue;
    std::snprintf(architecture, sizeof architecture, "-arch=compute_%s", number + std::strlen("=sm_"));
    options.words()[i] = architecture;
  }
  // nvJitLink cannot join LTO IR that has NVRTC's lines to Numba's.
  if (!has_option(given, count, {"G", "device-debug", "lineinfo", "generate-line-info", "dlto", "dlink-time-opt"}))
    options.add("-lineinfo");
  return call_own("nvrtcCompileProgram", program, options.count(), options.words());
}

SIMGPU_INTERPOSE nvrtcGetCUBINSize(void* program, std::size_t* size) {
  return call_own("nvrtcGetPTXSize", program, size);
}

SIMGPU_INTERPOSE nvrtcGetCUBIN(void* program, char* code) { return call_own("nvrtcGetPTX", program, code); }

SIMGPU_INTERPOSE nvJitLinkCreate(void** handle, unsigned count, const char** given) {
  if (count != 0 && given == nullptr) return call_own("nvJitLinkCreate", handle, count, given);
  Options options(given, count);
  if (has_option(given, count, {"lto"}) && !has_option(given, count, {"ptx"})) options.add("-ptx");
  return call_own("nvJitLinkCreate", handle, options.count(), options.words());
}

SIMGPU_INTERPOSE nvJitLinkAddData(void* handle, int type, const void* data, std::size_t size, const char* name) {
  constexpr int cubin = 1, ptx = 2, library = 6;
  if (type == library && name != nullptr && std::strstr(name, "cudadevrt") != nullptr) return success;
  Link& link = link_of(handle);
  const auto* text = static_cast<const char*>(data);
  const std::size_t length = text != nullptr && (type == cubin || type == ptx) ? ::strnlen(text, size) : 0;
  if (length == 0 || ::memmem(text, length, ".version", std::strlen(".version")) == nullptr) {
    link.has_other_inputs = true;
    return call_own("nvJitLinkAddData", handle, type, data, size, name);
  }
  link.text = static_cast<char*>(
      std::realloc(link.text, link.length + length + 1));  // NOLINT(bugprone-suspicious-realloc-usage)
  std::memcpy(link.text + link.length, text, length);
  link.length += length;
  link.text[link.length++] = '\n';
  return success;
}

SIMGPU_INTERPOSE nvJitLinkAddFile(void* handle, int type, const char* name) {
  std::FILE* file = name != nullptr ? std::fopen(name, "rb") : nullptr;
  if (file == nullptr) return call_own("nvJitLinkAddFile", handle, type, name);
  std::fseek(file, 0, SEEK_END);
  const long end = std::ftell(file);  // a pipe has none, and counts as empty
  const auto size = static_cast<std::size_t>(end < 0 ? 0 : end);
  std::fseek(file, 0, SEEK_SET);
  void* bytes = std::calloc(size + 1, 1);
  const int code = nvJitLinkAddData(handle, type, bytes, bytes != nullptr ? std::fread(bytes, 1, size, file) : 0, name);
  std::free(bytes);
  std::fclose(file);
  return code;
}

SIMGPU_INTERPOSE nvJitLinkComplete(void* handle) {
  return link_of(handle).has_other_inputs ? call_own("nvJitLinkComplete", handle) : success;
}

SIMGPU_INTERPOSE nvJitLinkGetLinkedCubinSize(void* handle, std::size_t* size) {
  const Link& link = link_of(handle);
  if (size == nullptr || linked_ptx_bytes(link) == 0) return call_own("nvJitLinkGetLinkedCubinSize", handle, size);
  *size = link.length + linked_ptx_bytes(link);
  return success;
}

SIMGPU_INTERPOSE nvJitLinkGetLinkedCubin(void* handle, char* code) {
  const Link& link = link_of(handle);
  if (code == nullptr || linked_ptx_bytes(link) == 0) return call_own("nvJitLinkGetLinkedCubin", handle, code);
  if (link.length != 0) std::memcpy(code, link.text, link.length);
  code[link.length] = '\0';
  return link.has_other_inputs ? call_own("nvJitLinkGetLinkedPtx", handle, code + link.length) : success;
}

SIMGPU_INTERPOSE nvJitLinkDestroy(void** handle) {
  ::pthread_mutex_lock(&links_lock);
  Link** place = &links;
  while (*place != nullptr && (handle == nullptr || (*place)->handle != *handle)) place = &(*place)->next;
  if (Link* found = *place) {
    *place = found->next;
    std::free(found->text);
    std::free(found);
  }
  ::pthread_mutex_unlock(&links_lock);
  return call_own("nvJitLinkDestroy", handle);
}
