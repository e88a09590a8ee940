#include "precond/preconditioner.hpp"

namespace gabbro::impl {

template <class T>
Made<T> make_incomplete(const Recipe<T>& /*recipe*/) {
  fail(Status::unsupported, "this preconditioner is not written yet");
}

template <class T>
Made<T> make_from_factors(Queue&, const SparseMatrix<T>&, bool, const SparseMatrix<T>*, const gabbro_precond_options&) {
  fail(Status::unsupported, "this preconditioner is not written yet");
}

#define INSTANTIATE(T)                                                                             \
  template Made<T> make_incomplete(const Recipe<T>&);                                              \
  template Made<T> make_from_factors(Queue&, const SparseMatrix<T>&, bool, const SparseMatrix<T>*, \
                                     const gabbro_precond_options&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
