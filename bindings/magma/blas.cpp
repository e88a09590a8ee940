// The entries of BLAS and its kin, each a call of Gabbro's.
#include <gabbro/blas.h>
#include <gabbro/blas2.h>
#include <gabbro/blas3.h>
#include <gabbro/elementwise.h>

#include <cmath>

#include "magma/elements.hpp"

using namespace gabbro::magma;

namespace {

// NaN after a failure.
template <class T, class Body>
T result_of(const char* routine, magma_queue_t queue, const Body& body) {
  T result{};
  const Int failure = run(routine, queue, [&](Call& on) { check(body(on, host_scalar(&result))); });
  if (failure != MAGMA_SUCCESS) store(&result, 0, {NAN, NAN});
  return result;
}

}  // namespace

#define GABBRO_EACH "magma/typed/blas.hpp"
#include <gabbro_magma/each_precision.h>

#define GABBRO_EACH "magma/typed/elements.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)
