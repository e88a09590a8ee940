#include "claims.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace gabbro::bench {
namespace {

using Records = std::vector<Record>;

// A figure stays below a limit in each case whose name has the prefix.
struct Claim {
  std::string_view words;
  std::string_view prefix;
  double limit;
  double (*figure)(const Record& one, const Records& all);
  std::size_t fewest_cases = 1;
};

double number(const Record& record, const char* key) {
  return record.value(key, std::numeric_limits<double>::quiet_NaN());
}

double growth(const Record& one, const Records& all) {
  const auto smallest = std::ranges::min_element(all, {}, [](const Record& other) { return other.value("rows", 0.0); });
  return number(one, "iterations") / number(*smallest, "iterations");
}

double iterations(const Record& one, const Records& /*all*/) { return number(one, "iterations"); }
double memory(const Record& one, const Records& /*all*/) { return number(one, "csr_memory_ratio"); }
double residual(const Record& one, const Records& /*all*/) { return number(one, "error"); }

double refresh(const Record& one, const Records& /*all*/) {
  return number(one, "refresh_time") / number(one, "setup_time");
}

double over_best(const Record& one, const Records& /*all*/) {
  const bool compared = one["peer_time"].is_number();
  return compared ? number(one, "time") / number(one, "peer_time") : std::numeric_limits<double>::quiet_NaN();
}

double workspace(const Record& one, const Records& /*all*/) {
  return number(one, "workspace_bytes") / number(one, "matrix_bytes");
}

constexpr std::array spectral_claims{Claim{"syev's workspace over A", "dsyev/", 4, workspace}};

constexpr std::array spectral_cpu_claims{
    spectral_claims[0],
    Claim{"syev's time over LAPACK's", "dsyev/", 1.15, over_best},
    Claim{"gesvd's time over LAPACK's", "dgesvd/", 1.15, over_best},
    Claim{"geev's time over LAPACK's", "dgeev/", 1.15, over_best},
};

constexpr std::array multigrid_claims{
    Claim{"Growth of the iterations on Poisson", "amg-solve/poisson7:", 1.6, growth, 2},
    Claim{"Iterations with multigrid", "amg-solve/", 60, iterations},
    Claim{"Peak memory over CSR", "amg-solve/", 5, memory},
    Claim{"Refresh over set-up", "amg-solve/", 0.4, refresh},
    Claim{"auto over the best by hand", "auto/", 1.5, over_best},
    Claim{"Residual without direct methods", "no-direct/", tolerance * (1 + 1e-6), residual},
};

bool show(std::ostream& out, const Claim& claim, Records records) {
  std::erase_if(records, [&](const Record& one) { return !one["case"].get<std::string>().starts_with(claim.prefix); });
  if (records.size() < claim.fewest_cases) return true;
  double worst = 0;
  std::string misses;
  for (const Record& one : records) {
    const double figure = claim.figure(one, records);
    worst = std::max(worst, figure);
    if (one["correct"] == true && figure < claim.limit) continue;
    misses += " " + one["case"].get<std::string>();
  }
  out << std::defaultfloat << std::setprecision(3) << claim.words << ": at most " << worst << ", limit " << claim.limit
      << (misses.empty() ? ": shown" : ": NOT SHOWN by" + misses) << '\n';
  return misses.empty();
}

bool show_all(std::ostream& out, std::span<const Claim> claims, const Records& records) {
  out << '\n';
  bool shown = true;
  for (const Claim& claim : claims) shown = show(out, claim, records) && shown;
  return shown;
}

}  // namespace

bool show_multigrid_claims(std::ostream& out, const Records& records) {
  return show_all(out, multigrid_claims, records);
}

bool show_spectral_claims(std::ostream& out, const Records& records) { return show_all(out, spectral_claims, records); }

bool show_spectral_cpu_claims(std::ostream& out, const Records& records) {
  return show_all(out, spectral_cpu_claims, records);
}

}  // namespace gabbro::bench
