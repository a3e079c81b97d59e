#include "dropin/cuda/objects/fat_binary.hpp"

#include <elf.h>
#include <lz4.h>
#include <zstd.h>

#include <array>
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
  static constexpr std::uint16_t ptx = 1, machine_code = 2;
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
T read_as(std::string_view bytes, std::size_t offset = 0) {
  require_whole(offset <= bytes.size() && bytes.size() - offset >= sizeof(T));
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

std::string unpacked(const FatEntry& entry, std::string_view bytes) {
  if ((entry.flags & (FatEntry::by_lz4 | FatEntry::by_zstd)) == 0) return std::string(bytes);
  if (entry.plain_bytes > std::min<std::uint64_t>(limit::source_bytes.value(), INT_MAX))
    fail(Errc::unsupported, "the code in a fat binary exceeds {}", limit::source_bytes.description());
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

std::optional<std::string> best_entry(std::string_view image, std::uint16_t kind) {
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
    if (entry.kind == kind && (!best || merit(entry) > merit(best->first)))
      best = {entry, rest.substr(entry.header_bytes, entry.padded_bytes)};
    rest.remove_prefix(entry.header_bytes + entry.padded_bytes);
  }
  return best ? std::optional(unpacked(best->first, best->second)) : std::nullopt;
}

/// An entry of machine code, which is an ELF file.
class Cubin {
 public:
  explicit Cubin(std::string_view bytes) : bytes_(bytes), header_(read_as<Elf64_Ehdr>(bytes)) {}

  [[nodiscard]] Registers registers() const {
    constexpr Elf64_Word has_attributes = SHT_LOPROC;
    Registers found;
    // Too many sections for the header are counted in the first.
    const std::size_t sections = header_.e_shnum != 0 ? header_.e_shnum : section(0).sh_size;
    for (std::size_t index = 0; index < sections; ++index) {
      if (section(index).sh_type == has_attributes) add_registers(section(index), found);
    }
    return found;
  }

 private:
  struct Attribute {
    static constexpr std::uint8_t sized = 4, register_count = 0x2f;

    std::uint8_t format, meaning;
    std::uint16_t bytes;  ///< That follow, if it is `sized`.
  };

  [[nodiscard]] Elf64_Shdr section(std::size_t index) const {
    return read_as<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  }

  [[nodiscard]] std::string_view contents(const Elf64_Shdr& section, std::size_t from = 0) const {
    require_whole(section.sh_offset <= bytes_.size() &&
                  from <= std::min(section.sh_size, bytes_.size() - section.sh_offset));
    return bytes_.substr(section.sh_offset + from, section.sh_size - from);
  }

  void add_registers(const Elf64_Shdr& attributes, Registers& found) const {
    const std::string_view list = contents(attributes);
    for (std::size_t at = 0; at < list.size();) {
      const auto attribute = read_as<Attribute>(list, at);
      at += sizeof attribute;
      if (attribute.format != Attribute::sized) continue;
      if (attribute.meaning == Attribute::register_count) {
        const auto [symbol, count] = read_as<std::array<std::uint32_t, 2>>(list, at);
        const Elf64_Shdr symbols = section(attributes.sh_link);
        const std::string_view name = contents(
            section(symbols.sh_link), read_as<Elf64_Sym>(contents(symbols), symbol * sizeof(Elf64_Sym)).st_name);
        found.emplace(name.substr(0, name.find('\0')), count);
      }
      at += attribute.bytes;
    }
  }

  std::string_view bytes_;
  Elf64_Ehdr header_;
};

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
    text = best_entry(image, FatEntry::ptx);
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

Registers registers_in(std::string_view image) {
  const auto code = image.starts_with(fat_mark) ? best_entry(image, FatEntry::machine_code) : std::nullopt;
  return code && code->starts_with(elf_mark) ? Cubin(*code).registers() : Registers();
}

}  // namespace simgpu::cudart
