#include "dropin/cuda/objects/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <climits>
#include <cstring>
#include <optional>
#include <span>

#include "support/fail.hpp"
#include "support/limits.hpp"

namespace simgpu::cudart {
namespace {

constexpr std::string_view fat_mark = "\x50\xed\x55\xba", wrapper_mark = "\xb1\x43\x62\x46", elf_mark = "\177ELF";

struct FatHeader {
  std::uint32_t mark;
  std::uint16_t version, bytes;
  std::uint64_t entry_bytes;
};

struct FatEntry {
  static constexpr std::uint16_t ptx = 1;
  static constexpr std::uint64_t by_lz4 = 0x2000, by_zstd = 0x8000;

  std::uint16_t kind, version;
  std::uint32_t header_bytes;
  std::uint64_t padded_bytes;
  std::uint32_t compressed_bytes, options;
  std::uint16_t minor, major;
  std::uint32_t architecture, name_offset, name_bytes;
  std::uint64_t flags, key, plain_bytes;
};

bool begins_with(const void* image, std::string_view mark) {
  const auto* text = static_cast<const char*>(image);
  return std::string_view(text, ::strnlen(text, mark.size())) == mark;
}

void require_whole(bool holds) {
  if (!holds) fail(Errc::invalid_module, "the fat binary is damaged or cut short");
}

template <class T>
T read_as(std::string_view bytes) {
  require_whole(bytes.size() >= sizeof(T));
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

std::string unpacked(const FatEntry& entry, std::string_view bytes) {
  if ((entry.flags & (FatEntry::by_lz4 | FatEntry::by_zstd)) == 0) return std::string(bytes);
  if (entry.plain_bytes > std::min<std::uint64_t>(limit::source_bytes.value(), INT_MAX))
    fail(Errc::unsupported, "the PTX in a fat binary exceeds {}", limit::source_bytes.description());
  require_whole(entry.compressed_bytes <= std::min<std::size_t>(bytes.size(), INT_MAX));
  const std::span packed = std::span(bytes).first(entry.compressed_bytes);
  std::string text(entry.plain_bytes, '\0');
  const std::size_t made = (entry.flags & FatEntry::by_zstd) != 0
                               ? ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size())
                               : LZ4_decompress_safe(packed.data(), text.data(), static_cast<int>(packed.size()),
                                                     static_cast<int>(text.size()));
  require_whole(made <= text.size());
  text.resize(made);
  return text;
}

std::optional<std::string> best_ptx(std::string_view image) {
  constexpr std::uint32_t own_architecture = 90;
  const auto header = read_as<FatHeader>(image);
  require_whole(header.bytes <= image.size() && header.entry_bytes <= image.size() - header.bytes);
  // The latest that is not too late, or else the earliest.
  const auto merit = [](const FatEntry& entry) {
    return entry.architecture <= own_architecture ? std::int64_t{entry.architecture}
                                                  : -std::int64_t{entry.architecture};
  };
  std::optional<std::pair<FatEntry, std::string_view>> best;
  for (std::string_view rest = image.substr(header.bytes, header.entry_bytes); !rest.empty();) {
    const auto entry = read_as<FatEntry>(rest);
    require_whole(entry.header_bytes >= sizeof entry && entry.header_bytes <= rest.size() &&
                  entry.padded_bytes <= rest.size() - entry.header_bytes);
    if (entry.kind == FatEntry::ptx && (!best || merit(entry) > merit(best->first)))
      best = {entry, rest.substr(entry.header_bytes, entry.padded_bytes)};
    rest.remove_prefix(entry.header_bytes + entry.padded_bytes);
  }
  return best ? std::optional(unpacked(best->first, best->second)) : std::nullopt;
}

}  // namespace

bool is_fat_binary(const void* image) { return begins_with(image, fat_mark); }

std::string_view image_at(const void* image) {
  if (begins_with(image, wrapper_mark)) image = static_cast<const void* const*>(image)[1];
  const auto* bytes = static_cast<const char*>(image);
  if (!is_fat_binary(image)) return begins_with(image, elf_mark) ? elf_mark : bytes;
  const auto header = read_as<FatHeader>({bytes, sizeof(FatHeader)});
  return {bytes, header.bytes + header.entry_bytes};
}

std::string ptx_in(std::string_view image) {
  std::optional<std::string> text;
  if (image.starts_with(fat_mark)) {
    text = best_ptx(image);
  } else if (!image.starts_with(elf_mark) && !image.starts_with("!<arch>")) {
    text = image;
  }
  if (!text) {
    fail(Errc::unsupported,
         "the code has no PTX, and the simulator cannot run a GPU's machine code; build it with PTX, as nvcc's "
         "-arch=sm_90 or -gencode arch=compute_90,code=compute_90 does");
  }
  return text->substr(0, text->find('\0'));
}

}  // namespace simgpu::cudart
