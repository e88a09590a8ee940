// LAPACK's routines, in every precision.
#include "magma/support.hpp"

#define GABBRO_EACH "magma/typed/factorizations.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)

#define GABBRO_EACH "magma/typed/orthogonal.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)
