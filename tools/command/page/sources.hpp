#pragma once

#include <map>
#include <set>

#include "../verdict.hpp"
#include "markup.hpp"

namespace simgpu::command {

/// The source files of a page, and the ways into them.
class Sources {
 public:
  explicit Sources(const Verdict& verdict);

  /// The place in words, as a link if its line is shown.
  [[nodiscard]] Markup link_to(const SourceLocation& at) const;
  [[nodiscard]] Markup link_to(const report::SourceFile& source, unsigned line) const;
  /// The line, marked at its column, between its neighbours.
  [[nodiscard]] Markup excerpt(const SourceLocation& at) const;
  /// Each file, coloured by coverage and by wasted traffic.
  [[nodiscard]] Markup listings() const;

 private:
  struct File {
    const report::SourceFile* source;
    const report::FileMeasures* measures;
    std::vector<std::string_view> lines;
    std::map<unsigned, std::set<std::size_t>> findings{};  ///< Their indices, by line.
    std::map<unsigned, Markup> notes{};                    ///< Of branches and traffic, by line.
    std::set<unsigned> wasteful{}, partial{}, shown{};
  };

  /// The index of the one that has the place's name and its text.
  [[nodiscard]] std::optional<std::size_t> file_of(const SourceLocation& at) const;
  [[nodiscard]] Markup link(std::optional<std::size_t> file, const std::string& name, unsigned line) const;
  static void write_notes(File& file);
  void choose_lines();
  [[nodiscard]] Markup row(std::size_t index, unsigned line) const;

  const Verdict& verdict_;
  std::vector<File> files_;
};

}  // namespace simgpu::command
