#include "spectral/work.hpp"

#include <array>
#include <stdexcept>
#include <string_view>

#include "sizes.hpp"

namespace gabbro::bench {
namespace {

struct Naming {
  std::string_view prefix;
  SpectralWork work;
  const char* sizes;
};

constexpr const char* any_tall = "N, or MxN with M >= N";

constexpr std::array namings{
    Naming{"dsyev/", {.routine = SpectralRoutine::syev}, "N"},
    Naming{"dsyev-batched/", {.routine = SpectralRoutine::syev_batched}, "COUNTxN"},
    Naming{"dgesvd/", {.routine = SpectralRoutine::gesvd}, any_tall},
    Naming{"dgesvd-deficient/", {.routine = SpectralRoutine::gesvd, .deficient = true}, any_tall},
    Naming{"dgeev/", {.routine = SpectralRoutine::geev}, "N"}};

// It keeps a batch's bytes in range.
constexpr Index largest_size = 1'000'000;

bool take_sizes(std::string_view text, SpectralWork& work) {
  if (!take_number(text, largest_size, work.rows)) return false;
  work.cols = work.rows;
  const bool batched = work.routine == SpectralRoutine::syev_batched;
  if (!text.starts_with('x')) return text.empty() && !batched;
  text.remove_prefix(1);
  if (!take_number(text, largest_size, work.cols) || !text.empty()) return false;
  if (!batched) return work.routine == SpectralRoutine::gesvd && work.cols <= work.rows;
  work.count = work.rows;
  work.rows = work.cols;
  return true;
}

}  // namespace

std::optional<SpectralWork> SpectralWork::parse(const std::string& name) {
  for (const Naming& naming : namings) {
    if (!name.starts_with(naming.prefix)) continue;
    SpectralWork work = naming.work;
    if (take_sizes(std::string_view(name).substr(naming.prefix.size()), work)) return work;
    throw std::invalid_argument("'" + name + "' must end in " + naming.sizes + ", from 1 to " +
                                std::to_string(largest_size));
  }
  return std::nullopt;
}

std::vector<std::string> spectral_cases() {
  return {"dsyev/4096",
          "dsyev/8192",
          "dsyev/16384",
          "dgesvd/4096",
          "dgesvd-deficient/4096",
          "dsyev-batched/10000x16",
          "dsyev-batched/10000x32",
          "dsyev-batched/10000x64"};
}

std::vector<std::string> spectral_cpu_cases() {
  return {"dsyev/500",   "dsyev/1000",      "dsyev/2000", "dgesvd/500",
          "dgesvd/1000", "dgesvd/4000x500", "dgeev/500",  "dgeev/1000"};
}

}  // namespace gabbro::bench
