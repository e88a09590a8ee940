// The entries of the batched routines.
#include "magma/batches.hpp"

using namespace gabbro::magma;

#define GABBRO_EACH "magma/typed/batched.hpp"
#include <gabbro_magma/each_precision.h>

#define GABBRO_EACH "magma/typed/vbatched.hpp"
#include <gabbro_magma/each_precision.h>  // NOLINT(readability-duplicate-include)

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is MAGMA's
void magma_iset_pointer(magma_int_t** pointers, magma_int_t* first, magma_int_t ld, magma_int_t row, magma_int_t col,
                        magma_int_t stride, magma_int_t count, magma_queue_t queue) {
  run(__func__, queue,
      [&](Call& on) { set_pointers(on, static_cast<void*>(pointers), first, row + Index{col} * ld, stride, count); });
}
