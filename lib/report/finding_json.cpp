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

Json conflict_to_json(const Finding::Conflict& conflict) {
  Json json{{"offset_bytes", conflict.offset_bytes}, {"size_bytes", conflict.size_bytes}};
  for (const auto& [group, item, writes] : conflict.sides)
    json["sides"].push_back({{"group", group}, {"item", item}, {"writes", writes}});
  return json;
}

Finding::Conflict conflict_from_json(const Json& json) {
  const auto side = [&](std::size_t index) -> Finding::Conflict::Side {
    const Json& own = json.at("sides").at(index);
    return {own.at("group"), own.at("item"), own.at("writes")};
  };
  return {json.at("offset_bytes"), json.at("size_bytes"), {side(0), side(1)}};
}

}  // namespace

Json steps_to_json(const std::vector<Finding::Step>& steps) {
  Json json = Json::array();
  for (const auto& [queue, column, name, after, is_party] : steps) {
    json.push_back({{"queue", queue ? Json(*queue) : Json()},
                    {"column", column},
                    {"name", name},
                    {"after", after},
                    {"is_party", is_party}});
  }
  return json;
}

std::vector<Finding::Step> steps_from_json(const Json& json) {
  std::vector<Finding::Step> steps;
  for (const Json& each : json) {
    steps.push_back({{}, each.at("column"), each.at("name"), each.at("after"), each.at("is_party")});
    if (!each.at("queue").is_null()) steps.back().queue = each["queue"].get<std::uint64_t>();
  }
  return steps;
}

Json finding_to_json(const Finding& finding) {
  Json json{{"kind", to_string(finding.kind)}, {"message", finding.message}};
  json.update(place_to_json(finding.where));
  json.update({{"count", finding.count},
               {"kernel", finding.kernel},
               {"work_item", finding.work_item},
               {"group", finding.group},
               {"local_id", finding.local_id},
               {"language", finding.language == Language::cuda ? "cuda" : "opencl"},
               {"seed", finding.seed},
               {"subject", finding.subject},
               {"callers", Json::array()}});
  if (!finding.launched_at.file.empty()) json["launched_at"] = place_to_json(finding.launched_at);
  for (const auto& conflict : finding.conflicts) json["conflicts"].push_back(conflict_to_json(conflict));
  if (!finding.timeline.empty()) json["timeline"] = steps_to_json(finding.timeline);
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
                  .seed = json.value("seed", std::uint64_t{0}),
                  .count = json.at("count"),
                  .subject = json.value("subject", ""),
                  .language = json.value("language", "") == "cuda" ? Language::cuda : Language::opencl,
                  .local_id = json.value("local_id", Finding().local_id),
                  .timeline = steps_from_json(json.value("timeline", Json::array()))};
  if (json.contains("launched_at")) finding.launched_at = place_from_json(json["launched_at"]);
  for (const Json& each : json.value("conflicts", Json::array())) finding.conflicts.push_back(conflict_from_json(each));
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
