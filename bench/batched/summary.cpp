#include "batched/summary.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace gabbro::bench {
namespace {

using Cases = std::vector<const SweptCase*>;

constexpr std::size_t most_ranges = 12;
constexpr std::size_t most_failures = 5;

bool compared(const SweptCase& item) { return item.failure.empty() && item.peer_milliseconds; }
double speedup(const SweptCase& item) { return *item.peer_milliseconds / item.milliseconds; }

// The order alone where it tells the cases of a kind apart.
std::string label(const SweptCase& item, const Cases& kind) {
  const auto twins =
      std::ranges::count(kind, item.work.order, [](const SweptCase* other) { return other->work.order; });
  return (twins > 1 ? std::to_string(item.work.count) + "x" : "") + std::to_string(item.work.order);
}

// Runs of neighbouring cases, such as " 33-47 (0.71)" with the lowest speed-up of each.
template <class Chosen>
std::string ranges_of(const Cases& kind, Chosen chosen) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2);
  std::size_t ranges = 0;
  for (auto first = kind.begin(); (first = std::find_if(first, kind.end(), chosen)) != kind.end();) {
    const auto end = std::find_if_not(first, kind.end(), chosen);
    if (++ranges <= most_ranges) {
      text << ' ' << label(**first, kind);
      if (end - first > 1) text << '-' << label(**(end - 1), kind);
      if (compared(**first)) {
        text << " (" << speedup(**std::ranges::min_element(first, end, {}, [](auto* c) { return speedup(*c); })) << ')';
      }
    }
    first = end;
  }
  if (ranges > most_ranges) text << " and " << ranges - most_ranges << " more";
  return text.str();
}

void print_kind(std::ostream& out, const Demand& demand, const Cases& kind) {
  std::ostringstream line;
  line << "  " << std::left << std::setw(18) << kind.front()->work.kind() << std::fixed << std::setprecision(2);
  Cases ranked;
  std::ranges::copy_if(kind, std::back_inserter(ranked), [](const SweptCase* item) { return compared(*item); });
  std::ranges::sort(ranked, {}, [](const SweptCase* item) { return speedup(*item); });
  if (!ranked.empty()) {
    const double median = (speedup(*ranked[(ranked.size() - 1) / 2]) + speedup(*ranked[ranked.size() / 2])) / 2;
    line << "median " << median << ", worst " << speedup(*ranked.front()) << " at " << label(*ranked.front(), kind)
         << ". ";
  }
  const auto list = [&](const char* title, auto chosen) {
    const std::string ranges = ranges_of(kind, chosen);
    if (!ranges.empty()) line << title << ':' << ranges << ". ";
  };
  list("FAILED", [](const SweptCase* item) { return !item->failure.empty(); });
  list("Short", [&](const SweptCase* item) {
    return compared(*item) && !demand.met(item->work, item->milliseconds, *item->peer_milliseconds);
  });
  list("No peer", [](const SweptCase* item) { return item->failure.empty() && !item->peer_milliseconds; });
  out << line.str() << '\n';
}

void print_failures(std::ostream& out, const std::vector<SweptCase>& cases, std::string SweptCase::* failure) {
  std::size_t printed = 0;
  for (const SweptCase& item : cases) {
    if ((item.*failure).empty() || ++printed > most_failures) continue;
    out << "  " << item.work.name() << ": " << item.*failure << '\n';
  }
}

}  // namespace

bool summarize(std::ostream& out, const std::string& suite, const Demand& demand, const std::vector<SweptCase>& cases) {
  out << suite << ": the peer's time over ours\n";
  Cases kind;
  std::size_t met = 0;
  for (const SweptCase& item : cases) {
    if (!kind.empty() && kind.front()->work.kind() != item.work.kind()) {
      print_kind(out, demand, kind);
      kind.clear();
    }
    kind.push_back(&item);
    if (compared(item) && demand.met(item.work, item.milliseconds, *item.peer_milliseconds)) ++met;
  }
  if (!kind.empty()) print_kind(out, demand, kind);
  print_failures(out, cases, &SweptCase::failure);
  print_failures(out, cases, &SweptCase::peer_failure);
  const bool shown = met == cases.size();
  out << (shown ? "Shown: " : "NOT SHOWN: ") << demand.wording << " (" << met << " of " << cases.size() << " pass)\n";
  return shown;
}

}  // namespace gabbro::bench
