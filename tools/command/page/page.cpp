#include "page.hpp"

#include <span>

#include "../measure_words.hpp"
#include "core/wording.hpp"
#include "module/embedded.hpp"
#include "pictures.hpp"
#include "sources.hpp"

namespace simgpu::command {
namespace {

constexpr std::size_t most_open_findings = 10, most_drawn_timelines = 200, most_wasteful_lines = 20;

std::string headline_of(const Verdict& verdict) {
  if (!verdict.tally.findings().empty()) return verdict.tally.summary();
  if (!verdict.problems.empty()) return "The run proves nothing";
  if (verdict.program_status != 0) return "The run failed, with no findings";
  return verdict.is_checked ? "No findings" : "Nothing was checked";
}

/// A message has names between backquotes.
Markup with_code(std::string_view message) {
  Markup text;
  for (std::size_t open = 0, close = 0; (open = message.find('`')) != std::string_view::npos &&
                                        (close = message.find('`', open + 1)) != std::string_view::npos;
       message.remove_prefix(close + 1))
    text.add("{}<code>{}</code>", message.substr(0, open), message.substr(open + 1, close - open - 1));
  text.add("{}", message);
  return text;
}

class Page {
 public:
  explicit Page(const Verdict& verdict) : verdict_(verdict), sources_(verdict) {
    add_section("findings", "Findings", findings());
    add_section("traffic", "Memory traffic", traffic());
    add_section("sources", "Sources", listings());
    add_section("timeline", "Timeline", timelines());
  }

  [[nodiscard]] Markup whole() const {
    Markup page(R"(<!doctype html>
<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<title>simgpu: {}</title><style>)",
                headline_of(verdict_));
    page.add_trusted(embedded::page_style().front().contents);
    page.add("</style>\n{}<nav aria-label=Sections>{}</nav><main>{}</main>\n", header(), links_, sections_);
    return page;
  }

 private:
  void add_section(const char* id, const char* title, const Markup& body) {
    if (body.html().empty()) return;
    links_.add("<a href=#{}>{}</a>", id, title);
    sections_.add("<section id={}><h2>{}</h2>\n{}</section>\n", id, title, body);
  }

  [[nodiscard]] Markup header() const {
    const char* mood = verdict_.exit_status() == 0 && verdict_.is_checked ? "clean" : "unsure";
    Markup header("<header class={}><h1>{}</h1><p><code>{}</code>: {}, with seed {}.",
                  verdict_.tally.findings().empty() ? mood : "faulty", headline_of(verdict_), verdict_.program,
                  verdict_.describe_launches(), verdict_.seed);
    if (verdict_.program_status != 0) header.add(" It exited with status {}.", verdict_.program_status);
    Coverage coverage;
    for (const auto& [source, file] : verdict_.measures.files) coverage.add(file);
    if (coverage.lines.all != 0) header.add(" In its kernels, {}.", coverage.describe());
    for (const std::string& problem : verdict_.problems) header.add("<p><strong>Problem:</strong> {}", problem);
    header.add("</header>");
    return header;
  }

  [[nodiscard]] Markup circumstances(const Finding& finding) const {
    Markup text;
    if (finding.where.line != 0) text.add("It is at {}. ", sources_.link_to(finding.where));
    if (finding.kind != Finding::Kind::missing_wait && !finding.kernel.empty()) {
      text.add("In kernel <code>{}</code>, {}, with seed {}. ", finding.kernel.substr(0, 300),
               describe_work_item({finding.work_item, finding.group, finding.local_id}, finding.language),
               finding.seed);
      if (finding.launched_at.line != 0) text.add("Launched at {}. ", sources_.link_to(finding.launched_at));
    }
    if (finding.count > 1) text.add("It happened {} times.", with_commas(finding.count));
    return text;
  }

  [[nodiscard]] Markup findings() const {
    constexpr std::size_t most_callers = 6;
    Markup all;
    std::size_t number = 0;
    std::size_t drawn = 0;
    for (const Finding& finding : verdict_.tally.findings()) {
      ++number;
      all.add(
          "<details id=f{0} class=finding{1}><summary>{0}. <strong>{2}</strong> <code>{3}{4}</code></summary><p>{5}{6}",
          number, number <= most_open_findings ? " open" : "", to_string(finding.kind), finding.where.file,
          finding.where.line != 0 ? fmt::format(":{}", finding.where.line) : "", with_code(finding.message),
          sources_.excerpt(finding.where));
      for (const SourceLocation& caller :
           std::span(finding.callers).first(std::min(finding.callers.size(), most_callers)))
        all.add("<p class=aside>Called from <code>{}</code> at {}.", caller.function.substr(0, 100),
                sources_.link_to(caller));
      if (const std::optional<SourceLocation> other = finding.other) {
        all.add("<p>{} is at {}.{}", finding.kind == Finding::Kind::uninitialized ? "Its origin" : "The other party",
                sources_.link_to(*other), sources_.excerpt(*other));
      }
      all.add("{}", picture_of_race(finding));
      if (!finding.timeline.empty() && drawn++ < most_drawn_timelines)
        all.add("{}", picture_of_timeline(finding.timeline));
      all.add("<p class=aside>{}</details>\n", circumstances(finding));
    }
    return all;
  }

  [[nodiscard]] Markup traffic() const {
    const report::Measures& measures = verdict_.measures;
    if (!measures.has_traffic) return {};
    const sim::Cost total = measures.total();
    Markup all("<table class=totals><tr><td><th>Requests<th>They took");
    const auto add_row = [&](const char* name, std::uint64_t requests, std::uint64_t units, const char* unit) {
      all.add("<tr><th scope=row>{}<td>{}<td>{} {}", name, with_commas(requests), with_commas(units), unit);
    };
    add_row("Global loads", total.global_load_requests, total.global_load_sectors, "sectors");
    add_row("Global stores", total.global_store_requests, total.global_store_sectors, "sectors");
    add_row("Shared loads", total.local_load_requests, total.local_load_passes, "passes");
    add_row("Shared stores", total.local_store_requests, total.local_store_passes, "passes");
    all.add(
        "</table><p class=aside>A request is one load or store by a warp. Global memory moves sectors of 32 bytes, "
        "and shared memory needs another pass for each bank conflict.");
    for (const std::string& failure : measures.uncounted) all.add("<p><strong>Missing:</strong> {}.", failure);
    const std::vector<Waste> worst = wasteful_lines(measures);
    all.add(worst.empty() ? "<p>No line takes much more than it needs.<ol>" : "<p>These lines waste the most.<ol>");
    for (const auto& [source, key, traffic] : std::span(worst).first(std::min(worst.size(), most_wasteful_lines)))
      all.add("<li>At {}, {}.", sources_.link_to(*source, key->line), describe(*key, *traffic));
    all.add("</ol>");
    return all;
  }

  [[nodiscard]] Markup listings() const {
    const Markup files = sources_.listings();
    if (files.html().empty()) return {};
    return Markup(
        "<p class=legend><span class=ran>ran</span> <span class=partial>missed a branch</span> "
        "<span class=never>never ran</span> <span class=waste>wastes traffic</span> "
        "<span class=found>has a finding</span><p class=aside>The second number tells how often a line ran, in all "
        "threads together.</p>{}",
        files);
  }

  [[nodiscard]] Markup timelines() const {
    Markup all;
    std::size_t number = 0;
    for (const auto& steps : verdict_.timelines) {
      all.add("<p>How {} began to use its queues.{}",
              verdict_.timelines.size() == 1 ? "the program" : fmt::format("process {}", ++number),
              picture_of_timeline(with_parties(steps)));
    }
    return all;
  }

  /// Marks the first missing wait whose parties are both among the steps.
  [[nodiscard]] std::vector<Finding::Step> with_parties(std::vector<Finding::Step> steps) const {
    for (const Finding& finding : verdict_.tally.findings()) {
      std::vector<Finding::Step*> parties;
      for (Finding::Step& step : steps) {
        Finding::Step party = step;
        party.is_party = true;
        if (std::ranges::count(finding.timeline, party) != 0) parties.push_back(&step);
      }
      if (parties.size() != 2 || verdict_.timelines.size() != 1) continue;
      for (Finding::Step* party : parties) party->is_party = true;
      break;
    }
    return steps;
  }

  const Verdict& verdict_;
  const Sources sources_;
  Markup links_, sections_;
};

}  // namespace

std::string page_of(const Verdict& verdict) {
  // The way through JSON replaces the bytes that are not UTF-8.
  return report::Json::parse(report::json_text(Page(verdict).whole().html())).get<std::string>();
}

}  // namespace simgpu::command
