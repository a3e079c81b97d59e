#include "report/measures.hpp"

#include "core/cost_fields.hpp"

namespace simgpu::report {
namespace {

constexpr std::array<const char*, Traffic::fields> field_names{
    "requests", "active_lanes", "units", "least_units", "wasteful_requests", "strided_requests", "stride_sum"};

Json counters_to_json(const sim::Cost& cost) {
  Json json;
  for (const auto& [name, member] : sim::traffic_fields) json[std::string(name)] = cost.*member;
  return json;
}

Json file_to_json(const SourceFile& source, const FileMeasures& file) {
  Json json{{"file", source.name}, {"text", source.text}, {"lines", file.lines}};
  for (const char* list : {"branches", "functions", "traffic"}) json[list] = Json::array();
  for (const auto& [place, arms] : file.branches)
    json["branches"].push_back({{"line", place[0]}, {"ordinal", place[1]}, {"column", place[2]}, {"taken", arms}});
  for (const auto& [place, count] : file.functions)
    json["functions"].push_back({{"line", place.first}, {"symbol", place.second}, {"count", count}});
  for (const auto& [key, traffic] : file.traffic) {
    Json& own = json["traffic"].emplace_back(Json{{"line", key.line},
                                                  {"kernel", key.kernel},
                                                  {"space", key.is_local ? "local" : "global"},
                                                  {"access", key.is_store ? "store" : "load"},
                                                  {"bytes", key.bytes}});
    for (std::size_t field = 0; field < Traffic::fields; ++field) own[field_names.at(field)] = traffic.counts.at(field);
  }
  return json;
}

void add_file(FileMeasures& file, const Json& json) {
  for (const auto& [line, count] : json.at("lines").get<decltype(file.lines)>()) file.lines[line] += count;
  for (const Json& each : json.at("branches"))
    file.add_branch({each.at("line"), each.at("ordinal"), each.at("column")}, each.at("taken"));
  for (const Json& each : json.at("functions"))
    file.functions[{each.at("line").get<unsigned>(), each.at("symbol").get<std::string>()}] +=
        each.at("count").get<std::uint64_t>();
  for (const Json& each : json.at("traffic")) {
    Traffic traffic;
    for (std::size_t field = 0; field < Traffic::fields; ++field)
      traffic.counts.at(field) = each.at(field_names.at(field));
    file.traffic[{each.at("line"), each.at("kernel"), each.at("space") == "local", each.at("access") == "store",
                  each.at("bytes")}] += traffic;
  }
}

}  // namespace

void FileMeasures::add_branch(const std::array<unsigned, 3>& place, const std::vector<std::uint64_t>& arms) {
  std::vector<std::uint64_t>& taken = branches[place];
  taken.resize(std::max(taken.size(), arms.size()));
  for (std::size_t arm = 0; arm < arms.size(); ++arm) taken[arm] += arms[arm];
}

sim::Cost Measures::total() const {
  sim::Cost cost;
  for (const auto& [source, file] : files) {
    for (const auto& [key, traffic] : file.traffic) traffic.add_to(cost, key.is_local, key.is_store);
  }
  return cost;
}

void Measures::write_to(Json& report) const {
  if (has_coverage) report["has_coverage"] = true;
  if (has_traffic) {
    std::map<std::string, sim::Cost> kernels;
    for (const auto& [source, file] : files) {
      for (const auto& [key, traffic] : file.traffic) traffic.add_to(kernels[key.kernel], key.is_local, key.is_store);
    }
    report.update({{"counters", counters_to_json(total())}, {"kernels", Json::object()}, {"uncounted", uncounted}});
    for (const auto& [name, cost] : kernels) report["kernels"][name] = counters_to_json(cost);
  }
  for (const auto& [source, file] : files) report["sources"].push_back(file_to_json(source, file));
}

void Measures::add_from(const Json& report) {
  has_coverage |= report.value("has_coverage", false);
  has_traffic |= report.contains("counters");
  uncounted.merge(report.value("uncounted", std::set<std::string>()));
  for (const Json& each : report.value("sources", Json::array_t()))
    add_file(files[{each.at("file"), each.at("text")}], each);
}

}  // namespace simgpu::report
