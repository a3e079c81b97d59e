// What the command parses.
#include "../tools/command/cc/flags.hpp"
#include "../tools/command/measure_words.hpp"
#include "../tools/command/merge.hpp"
#include "../tools/command/npy.hpp"
#include "../tools/command/sim_file.hpp"
#include "../tools/command/usage_error.hpp"
#include "../tools/command/words.hpp"
#include "compiler/opencl_options.hpp"
#include "core/source.hpp"
#include "module/workspace.hpp"
#include "target.hpp"

#include <sstream>

namespace simgpu::fuzz {

using command::UsageError;

/// What can be read can be saved, and reads the same again.
void npy(std::string_view bytes) {
  command::Array array;
  may_refuse<UsageError>([&] { array = command::read_npy(file_with(bytes)); });
  if (array.shape.empty() && array.bytes.empty()) return;
  static const Workspace folder;
  command::write_npy(folder.path("saved"), array);
  const command::Array again = command::read_npy(folder.path("saved"));
  SIMGPU_REQUIRE(again.shape == array.shape && again.bytes == array.bytes && again.type.kind == array.type.kind);
}

void sim_file(std::string_view bytes) {
  constexpr std::size_t largest_buffer = 4096;
  const auto parameter = [](Parameter::Kind kind, ElementType type) {
    return Parameter{.name = "p", .kind = kind, .type = {.name = "T", .size = type.size, .scalar = type}};
  };
  Signature signature;
  signature.parameters = {parameter(Parameter::Kind::global_pointer, {.kind = ElementType::Kind::floating, .size = 4}),
                          parameter(Parameter::Kind::constant_pointer, {.size = 12}),
                          parameter(Parameter::Kind::local_pointer, {.size = 1}),
                          parameter(Parameter::Kind::value, {.kind = ElementType::Kind::signed_integer, .size = 8})};
  may_refuse<UsageError>(
      [&] { SIMGPU_REQUIRE(command::SimFile(file_with(bytes)).arguments(signature, largest_buffer).size() == 4); });
}

/// What can be read can be written in every format, and its JSON reads the same again.
void json_report(std::string_view bytes) {
  command::Verdict verdict;
  bool is_read = false;
  may_refuse<UsageError>([&] {
    command::add_report(verdict, file_with(bytes));
    is_read = true;
  });
  if (!is_read) return;
  static const Workspace folder;
  command::summary_of(verdict.measures);
  command::ReportFiles{folder.path("json"), folder.path("sarif"), folder.path("lcov"), folder.path("html")}.write(
      verdict);
  std::filesystem::remove_all(folder.path("lcov.sources"));
  command::Verdict again;
  command::add_report(again, folder.path("json"));
  SIMGPU_REQUIRE(again.exit_status() == verdict.exit_status() && again.launches == verdict.launches);
}

/// Each line is a word.
void words(std::string_view bytes) {
  constexpr std::size_t largest_buffer = 4096;
  std::vector<std::string> lines;
  std::istringstream text{std::string(bytes)};
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  for (const std::string& word : lines) {
    // Such a word names a file, which has a target of its own.
    if (word.ends_with(".npy") || word.ends_with(".NPY")) continue;
    may_refuse<UsageError>([&] { command::parse_word(word, 0, largest_buffer); });
    may_refuse<UsageError>([&] { command::parse_range("--global", word); });
  }
  may_refuse<UsageError>(
      [&] { may_refuse<Error>([&] { static_cast<void>(command::parse_cc_flags(lines).architecture()); }); });
  may_refuse<Error>([&] { make_source(Language::opencl, "", compiler::parse_compiler_options(bytes).build); });
  may_refuse<Error>([&] { compiler::parse_linker_options(bytes); });
}

}  // namespace simgpu::fuzz
