#include "npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <span>

#include "support/files.hpp"
#include "usage_error.hpp"
#include "write_output.hpp"

namespace simgpu::command {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 1 << 20;

char* as_chars(std::byte* bytes) { return reinterpret_cast<char*>(bytes); }

class Reader {
 public:
  explicit Reader(const fs::path& file) : file_(file), stream_(file, std::ios::binary) {
    if (!stream_) refuse(last_system_error());
  }

  Array read() {
    header_ = read_header();
    Array array{read_type(), read_shape(), {}};
    std::size_t bytes = array.type.size;
    for (const std::size_t extent : array.shape) {
      if (__builtin_mul_overflow(bytes, extent, &bytes)) refuse("its shape overflows a 64-bit size");
    }
    // In steps, so that a header that promises terabytes costs no more than the file holds.
    while (array.bytes.size() < bytes) {
      const std::size_t done = array.bytes.size();
      array.bytes.resize(std::min(bytes, std::max<std::size_t>(2 * done, 64 << 20)));
      stream_.read(as_chars(array.bytes.data() + done), static_cast<std::streamsize>(array.bytes.size() - done));
      if (!stream_) refuse(fmt::format("it ends before the {} bytes of data that its header promises", bytes));
    }
    if (stream_.peek() != std::ifstream::traits_type::eof()) refuse("it has more data than its header's shape holds");
    if (big_endian_) swap_bytes(array);
    if (value_of("fortran_order").starts_with("True")) to_c_order(array);
    return array;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw UsageError(fmt::format("cannot read {}: {}", file_.string(), cause));
  }

  std::string take(std::size_t count) {
    std::string text(count, '\0');
    if (!stream_.read(text.data(), static_cast<std::streamsize>(count))) refuse("it is too short to be a .npy file");
    return text;
  }

  std::string read_header() {
    if (take(magic.size()) != magic) refuse("it is not a .npy file; write it with numpy.save");
    const int version = static_cast<unsigned char>(take(2).front());
    if (version < 1 || version > 3) refuse(fmt::format("its format's version is {}, and 1 to 3 are known", version));
    const std::string field = take(version == 1 ? 2 : 4);
    std::size_t length = 0;
    std::memcpy(&length, field.data(), field.size());
    if (length > longest_header) refuse("its header is damaged");
    return take(length);
  }

  /// The header from the start of the key's value.
  [[nodiscard]] std::string_view value_of(std::string_view key) const {
    const std::size_t start = header_.find_first_not_of(": ", header_.find(':', header_.find(key)));
    if (start == std::string::npos) refuse(fmt::format("its header has no '{}'", key));
    return std::string_view(header_).substr(start);
  }

  NumberType read_type() {
    std::string_view text = value_of("descr");
    if (text.starts_with('[')) refuse("it holds records; save array.view(numpy.uint8) instead");
    text = text.substr(1, text.find(text.front(), 1) - 1);
    NumberType type{text.size() > 1 ? text[1] : '?', 0};
    if (type.kind == 'O') refuse("it holds pickled Python objects, not numbers");
    const bool is_number = text.size() > 2 && std::string_view("<>|=").find(text.front()) != std::string_view::npos &&
                           std::string_view("iufbc").find(type.kind) != std::string_view::npos;
    const bool sized = is_number && std::from_chars(text.begin() + 2, text.end(), type.size).ptr == text.end();
    const std::size_t part = type.kind == 'c' ? type.size / 2 : type.size;
    const std::size_t least = type.kind == 'c' || type.kind == 'f' ? 2 : 1;
    if (!sized || !std::has_single_bit(type.size) || part < least || part > 8) {
      refuse(fmt::format("its type '{:.20}' is no number that a kernel can use", text));
    }
    big_endian_ = text.front() == '>';
    return type;
  }

  [[nodiscard]] std::vector<std::size_t> read_shape() const {
    std::string_view text = value_of("shape");
    if (!text.starts_with('(')) refuse("its shape is damaged");
    std::vector<std::size_t> shape;
    while (true) {
      text.remove_prefix(std::min(text.size(), text.find_first_not_of("(, L")));
      if (text.starts_with(')')) return shape;
      const auto [end, error] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
      if (error != std::errc()) refuse("its shape is damaged");
      text = {end, text.end()};
    }
  }

  static void swap_bytes(Array& array) {
    const std::size_t word = array.type.kind == 'c' ? array.type.size / 2 : array.type.size;
    for (std::size_t at = 0; word > 1 && at < array.bytes.size(); at += word) {
      std::ranges::reverse(std::span(array.bytes).subspan(at, word));
    }
  }

  static void to_c_order(Array& array) {
    std::vector<std::byte> ordered(array.bytes.size());
    const std::size_t size = array.type.size;
    for (std::size_t stored = 0; stored < ordered.size() / size; ++stored) {
      std::size_t rest = stored;
      std::size_t place = 0;
      for (const std::size_t extent : array.shape) {
        place = place * extent + rest % extent;
        rest /= extent;
      }
      std::memcpy(&ordered[place * size], &array.bytes[stored * size], size);
    }
    array.bytes = std::move(ordered);
  }

  const fs::path& file_;
  std::ifstream stream_;
  std::string header_;
  bool big_endian_ = false;
};

std::string header_of(const Array& array) {
  std::string text =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", array.type.size == 1 ? '|' : '<',
                  array.type.kind, array.type.size, fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  constexpr std::size_t preamble = magic.size() + 4;
  text.append(63 - (preamble + text.size()) % 64, ' ') += '\n';
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace

Array read_npy(const fs::path& file) { return Reader(file).read(); }

void write_npy(const fs::path& file, const Array& array) {
  write_output(file, {header_of(array), {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()}});
}

}  // namespace simgpu::command
