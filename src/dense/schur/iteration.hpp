// The built-in QR iteration.
#pragma once

#include "dense/schur/similarity.hpp"

namespace gabbro::impl::dense::schur {

struct Iterations {
  bool converged = false;
  Index count = 0;
};

// Takes an upper Hessenberg matrix with elements of moderate size to Schur's form. A real one keeps a block of order 2
// for each conjugate pair. `host` is a queue of the CPU.
template <class T>
Iterations iterate(Queue& host, const Similarity<T>& form);

// Those of the diagonal blocks before `end`.
template <class T>
std::vector<Wide> eigenvalues_of_form(Square<T> t, Index end);

}  // namespace gabbro::impl::dense::schur
