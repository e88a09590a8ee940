// Apart from parallel.cpp, so that the parsers link without a back end.
#include "io/parallel.hpp"
#include "runtime/backends.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {

int host_threads(int requested) {
  constexpr int most = 256;
  require(requested >= 0, "options.threads is ", requested, "; use a positive count, or 0 for the default");
  return std::min(most, requested > 0 ? requested : discover_cpu().devices.front()->traits().compute_units);
}

}  // namespace gabbro::impl
