// The batched routines, in every precision.
#include "magma/support.hpp"

#define GABBRO_EACH "magma/typed/batched.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)
