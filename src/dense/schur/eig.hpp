// The nonsymmetric eigenproblem, on checked views. gabbro/eig.h defines it.
#pragma once

#include <gabbro/eig.h>

#include "dense/objects/any_matrix.hpp"

namespace gabbro::impl::dense {

// Vectors that are not wanted are empty.
struct EigResults {
  AnyView values;
  AnyView right;
  AnyView left;
};

gabbro_eigen_report eig(Queue& queue, const AnyView& a, const EigResults& results, bool balances);

}  // namespace gabbro::impl::dense
