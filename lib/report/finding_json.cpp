#include "report/finding_json.hpp"
#include "core/wording.hpp"

#include <algorithm>

namespace simgpu::report {
namespace {

Json place_to_json(const SourceLocation& at) {
  return {{"file", at.file}, {"line", at.line}, {"column", at.column}, {"function", at.function}, {"text", at.text}};
}

SourceLocation place_from_json(const Json& json) {
  return {json.at("file"), json.at("line"), json.at("column"), json.at("function"), json.at("text")};
}

/// A name that is none of them gives a kind that is called "unknown".
Finding::Kind kind_named(const std::string& name) {
  const auto kinds = finding_kinds();
  const auto found = std::ranges::find(kinds, name, [](Finding::Kind kind) { return to_string(kind); });
  return static_cast<Finding::Kind>(found - kinds.begin());
}

}  // namespace

Json finding_to_json(const Finding& finding) {
  Json json{{"kind", to_string(finding.kind)}, {"message", finding.message}};
  json.update(place_to_json(finding.where));
  json.update({{"count", finding.count},
               {"kernel", finding.kernel},
               {"work_item", finding.work_item},
               {"group", finding.group},
               {"callers", Json::array()}});
  for (const SourceLocation& caller : finding.callers) json["callers"].push_back(place_to_json(caller));
  if (finding.other) json["other"] = place_to_json(*finding.other);
  if (const auto& memory = finding.memory) {
    json["memory"] = {{"buffer_id", memory->buffer_id},
                      {"label", memory->label},
                      {"parameter", memory->parameter},
                      {"size_bytes", memory->size_bytes},
                      {"offset_bytes", memory->offset_bytes}};
  }
  return json;
}

Finding finding_from_json(const Json& json) {
  Finding finding{.kind = kind_named(json.at("kind")),
                  .message = json.at("message"),
                  .kernel = json.at("kernel"),
                  .where = place_from_json(json),
                  .work_item = json.at("work_item"),
                  .group = json.at("group"),
                  .count = json.at("count")};
  for (const Json& caller : json.at("callers")) finding.callers.push_back(place_from_json(caller));
  if (json.contains("other")) finding.other = place_from_json(json["other"]);
  if (json.contains("memory")) {
    const Json& memory = json["memory"];
    finding.memory = {memory.at("buffer_id"), memory.at("label"), memory.at("parameter"), memory.at("size_bytes"),
                      memory.at("offset_bytes")};
  }
  return finding;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace simgpu::report
