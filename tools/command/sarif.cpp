#include "sarif.hpp"

#include <fmt/format.h>

#include <cctype>
#include <filesystem>
#include <set>

#include "config.hpp"
#include "origins.hpp"

namespace simgpu::command {
namespace {

using report::Json;

std::string uri_of(const std::filesystem::path& file) {
  const auto whole = std::filesystem::absolute(file).lexically_normal();
  const auto relative = whole.lexically_relative(std::filesystem::current_path());
  const bool is_inside = *relative.begin() != "..";
  std::string uri = is_inside ? "" : "file://";
  for (const unsigned char c : (is_inside ? relative : whole).string()) {
    const bool is_plain = (c < 128 && std::isalnum(c) != 0) || c == '/' || c == '.' || c == '-' || c == '_' || c == '~';
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// SARIF counts characters where a finding counts bytes.
std::size_t character_column(const SourceLocation& at) {
  const std::string_view before = std::string_view(at.text).substr(0, at.column - 1);
  return at.column - std::ranges::count_if(before, [](unsigned char c) { return (c & 0xC0U) == 0x80U; });
}

Json location_of(const SourceLocation& at) {
  Json region{{"startLine", at.line}};
  if (at.column != 0) region["startColumn"] = character_column(at);
  if (!at.text.empty()) region["snippet"] = {{"text", at.text}};
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uri_of(at.file)}}}, {"region", region}}}};
}

Json result_of(const Finding& finding, const Origins& origins, const std::string& program) {
  std::string text = finding.message;
  if (!finding.kernel.empty()) text += fmt::format(", in kernel {}", finding.kernel);
  Json result{{"ruleId", to_string(finding.kind)},
              {"level", "error"},
              {"message", {{"text", text}}},
              {"occurrenceCount", finding.count}};
  // Code scanning takes no result without a location, and a program with no debug information has no lines.
  result["locations"].push_back(finding.where.line != 0
                                    ? location_of(origins.of(finding.where))
                                    : Json{{"physicalLocation", {{"artifactLocation", {{"uri", uri_of(program)}}}}}});
  const auto relate = [&](const SourceLocation& at, const char* role) {
    if (at.line == 0) return;
    Json location = location_of(origins.of(at));
    location.update({{"id", result["relatedLocations"].size()}, {"message", {{"text", role}}}});
    result["relatedLocations"].push_back(location);
  };
  if (finding.other)
    relate(*finding.other, finding.kind == Finding::Kind::uninitialized ? "the origin" : "the other party");
  for (const SourceLocation& caller : finding.callers) relate(caller, "called from here");
  relate(finding.launched_at, "launched here");
  return result;
}

}  // namespace

Json sarif_of(const std::vector<Finding>& findings, const std::vector<std::string>& problems,
              const std::string& program) {
  const Origins origins(findings);
  Json rules = Json::array();
  Json results = Json::array();
  std::set<Finding::Kind> kinds;
  for (const Finding& finding : findings) {
    if (kinds.insert(finding.kind).second) rules.push_back({{"id", to_string(finding.kind)}});
    results.push_back(result_of(finding, origins, program));
  }
  Json invocation{{"executionSuccessful", problems.empty()}};
  for (const std::string& problem : problems)
    invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", {{"text", problem}}}});
  const Json run{{"tool", {{"driver", {{"name", "simgpu"}, {"version", SIMGPU_VERSION}, {"rules", rules}}}}},
                 {"invocations", Json::array({invocation})},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", results}};
  return {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
}

}  // namespace simgpu::command
