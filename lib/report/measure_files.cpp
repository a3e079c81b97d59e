#include "report/measure_files.hpp"

#include <algorithm>
#include <cstring>

#include "module/digest.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace simgpu::report {
namespace {

namespace fs = std::filesystem;

void add_coverage(const MeasureMap& map, const std::vector<std::uint64_t>& counts,
                  const std::vector<FileMeasures*>& files) {
  for (const auto& [place, blocks] : map.lines) {
    std::uint64_t most = 0;
    for (const auto& block : blocks) {
      std::uint64_t sum = 0;
      for (const std::uint32_t count : block) sum += counts.at(count);
      most = std::max(most, sum);
    }
    files.at(place.source)->lines[place.line] += most;
  }
  for (const auto& [place, column, ordinal, arms] : map.branches) {
    std::vector<std::uint64_t> taken(arms.size());
    std::ranges::transform(arms, taken.begin(), [&](std::uint32_t count) { return counts.at(count); });
    files.at(place.source)->add_branch({place.line, ordinal, column}, taken);
  }
  for (const auto& [place, symbol, count] : map.functions)
    files.at(place.source)->functions[{place.line, symbol}] += counts.at(count);
}

void add_traffic(const MeasureMap& map, const std::vector<std::uint64_t>& counts,
                 const std::vector<FileMeasures*>& files) {
  for (std::size_t index = 0; index < map.accesses.size(); ++index) {
    const auto& [place, bytes, is_store] = map.accesses[index];
    for (const bool is_local : {false, true}) {
      const Traffic traffic = Traffic::at(counts.data(), index, is_local);
      if (traffic[Traffic::requests] != 0)
        files.at(place.source)->traffic[{place.line, map.kernel, is_local, is_store, bytes}] += traffic;
    }
  }
}

}  // namespace

SharedCounts share_measures(const std::string& folder, const MeasureMap& map,
                            const std::map<std::string, std::string>& files) {
  const auto put = [&](const std::string& name, std::string_view contents) {
    return fs::exists(fs::path(folder) / name) || replace_file(fs::path(folder) / name, {contents}, 0600);
  };
  const auto put_text = [&](const MeasureMap::Source& source) {
    return source.digest.empty() || put(source.digest + ".text", files.at(source.name));
  };
  const std::string bytes = encode(map);
  const std::string name = digest(bytes);
  const auto counts = map_shared_file(fs::path(folder) / (name + ".counts"), (map.counts + 1) * sizeof(std::uint64_t));
  if (!counts || !std::ranges::all_of(map.sources, put_text) || !put(name + ".map", bytes))
    fail(Errc::unavailable, "cannot write the run's measures in {}: {}", folder, last_system_error());
  return std::static_pointer_cast<std::atomic<std::uint64_t>>(counts);
}

void collect_measures(const std::string& folder, Measures& into) {
  for (fs::path path : fs::directory_iterator(folder)) {
    if (path.extension() != ".map") continue;
    const auto map = decode_measure_map(read_file(path).value_or(""));
    const std::string bytes = read_file(path.replace_extension(".counts")).value_or("");
    if (!map || bytes.size() < map->counts * sizeof(std::uint64_t))
      fail(Errc::unavailable, "cannot read the run's measures in {}", path.string());
    std::vector<std::uint64_t> counts(map->counts + 1);
    std::memcpy(counts.data(), bytes.data(), map->counts * sizeof(std::uint64_t));
    std::vector<FileMeasures*> files;
    files.reserve(map->sources.size());
    for (const auto& [name, text] : map->sources)
      files.push_back(&into.files[{name, read_file(fs::path(folder) / (text + ".text")).value_or("")}]);
    add_coverage(*map, counts, files);
    add_traffic(*map, counts, files);
    if (!map->failure.empty()) into.uncounted.insert(map->failure);
  }
}

}  // namespace simgpu::report
