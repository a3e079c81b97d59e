#include "module/embedded_code.hpp"

#include <cstring>

#include "support/fail.hpp"

namespace simgpu {
namespace {

constexpr std::string_view code_mark = "\x7fsimgpu";
constexpr char host_format = 2;
constexpr std::size_t length_start = code_mark.size() + 1, code_start = length_start + sizeof(std::uint64_t);

std::uint64_t length_after(const char* mark) {
  std::uint64_t length = 0;
  std::memcpy(&length, mark + length_start, sizeof length);
  return length;
}

}  // namespace

std::string write_embedded_code(const ObjectFile& object, std::uint16_t architecture) {
  const std::string bytes = write_object_file(object);
  const std::uint64_t length = bytes.size();
  return (std::string(code_mark) + host_format)
      .append(reinterpret_cast<const char*>(&length), sizeof length)
      .append(bytes)
      .append(reinterpret_cast<const char*>(&architecture), sizeof architecture);
}

ObjectFile read_embedded_code(const char* start) {
  if (std::string_view(start, code_mark.size()) != code_mark)
    fail(Errc::invalid_module, "an object of this program was compiled by nvcc; compile it with `simgpu cc`");
  return read_object_file({start + code_start, length_after(start)}, "an object of this program");
}

int host_format_of(const char* start) { return start[code_mark.size()]; }

std::uint16_t architecture_of(const char* start) {
  std::uint16_t architecture = 0;
  if (host_format_of(start) != 1)
    std::memcpy(&architecture, start + code_start + length_after(start), sizeof architecture);
  return architecture;
}

std::vector<ObjectFile> find_embedded_code(std::string_view bytes) {
  std::vector<ObjectFile> objects;
  for (auto at = bytes.find(code_mark); at != std::string_view::npos && bytes.size() - at > code_start;
       at = bytes.find(code_mark, at + 1)) {
    // A program that has simgpu's own library in it has the bare mark too.
    if (length_after(&bytes[at]) <= bytes.size() - at - code_start && is_object_file(bytes.substr(at + code_start)))
      objects.push_back(read_embedded_code(&bytes[at]));
  }
  return objects;
}

}  // namespace simgpu
