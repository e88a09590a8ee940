// The entries of LAPACK's routines.
#include "magma/dense.hpp"

using namespace gabbro::magma;

namespace {

Int tell(Int* info, Int code) {
  if (info != nullptr) *info = code;
  return code;
}

}  // namespace

#define GABBRO_EACH "magma/typed/dense.hpp"
#include <gabbro_magma/each_precision.h>
