// BLAS and its kin, in every precision.
#include "magma/support.hpp"

#define GABBRO_EACH "magma/typed/blas.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)

#define GABBRO_EACH "magma/typed/elements.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)
