// What a spectral case computes, as its name says: dsyev/4096, dsyev-batched/10000x16. Also the suites of such cases.
#pragma once

#include <gabbro/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace gabbro::bench {

enum class SpectralRoutine { syev, syev_batched, gesvd, geev };

struct SpectralWork {
  SpectralRoutine routine = SpectralRoutine::syev;
  bool deficient = false;  // A has half of its full rank.
  Index rows = 0;
  Index cols = 0;
  Index count = 1;

  // Empty if the part before the slash names no spectral routine. It throws if the rest is wrong.
  [[nodiscard]] static std::optional<SpectralWork> parse(const std::string& name);
};

std::vector<std::string> spectral_cases();
std::vector<std::string> spectral_cpu_cases();

}  // namespace gabbro::bench
