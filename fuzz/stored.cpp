// What simgpu has stored. A digest guards each, so the bytes are also tried behind a right one.
#include <cstdlib>

#include "abi/image.hpp"
#include "module/cache.hpp"
#include "module/embedded_code.hpp"
#include "module/frame.hpp"
#include "module/module_file.hpp"
#include "module/workspace.hpp"
#include "report/journal.hpp"
#include "support/files.hpp"
#include "target.hpp"

namespace simgpu::fuzz {

void module(std::string_view bytes) {
  for (const std::string& file : {std::string(bytes), Frame{"simgpu module ", 1}.wrap(bytes)}) {
    std::optional<Source> source;
    may_refuse<Error>([&] { source = read_module_file(file, "the input"); });
    if (source) SIMGPU_REQUIRE(read_module_file(write_module_file(*source), "its copy").text == source->text);
  }
  may_refuse<Error>([&] { read_object_file(Frame{"simgpu object ", 1}.wrap(bytes), "the input"); });
  may_refuse<Error>([&] { find_embedded_code(bytes); });
}

void cache(std::string_view bytes) {
  static const Workspace folder;
  ::setenv("SIMGPU_CACHE_DIR", folder.path("cache").c_str(), 1);
  simgpu::cache::store("key", bytes);
  SIMGPU_REQUIRE(simgpu::cache::load("key") == bytes);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path("cache"))) {
    if (!entry.is_regular_file()) continue;
    SIMGPU_REQUIRE(write_file(entry, bytes));
    // The fuzzer can learn a checksum from its comparison. Only what `store` itself would write may load.
    if (const auto kept = simgpu::cache::load("key")) simgpu::cache::store("key", *kept);
    SIMGPU_REQUIRE(read_file(entry) == bytes);
  }
  decode_module(bytes);
  decode_unit(bytes);
  sim::decode_kernel_image(bytes);
  sim::decode_program_image(bytes);
  report::JournalReader(file_with(bytes)).read_on();
}

}  // namespace simgpu::fuzz
