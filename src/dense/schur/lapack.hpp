// The QR iteration of the system's LAPACK.
#pragma once

#include <optional>

#include "dense/objects/any_matrix.hpp"
#include "dense/schur/square.hpp"

namespace gabbro::impl::dense::schur {

// Whether a queue of the CPU has it, for a matrix of this type.
bool has_hseqr(Queue& host, gabbro_type type);

// Takes H, which is on the host and triangular but for the rows from `first` up to `end`, to Schur's form, and updates
// Z; or with an empty Z destroys H. Returns the eigenvalues in the form's order, or nothing if it fails.
std::optional<std::vector<Wide>> hseqr(Queue& host, const AnyView& h, Index first, Index end, const AnyView& z);

}  // namespace gabbro::impl::dense::schur
