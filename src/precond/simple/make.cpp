#include "precond/simple/kinds.hpp"

namespace gabbro::impl {
namespace {

template <class T>
Made<T> make_blank(const Recipe<T>& recipe) {
  if (recipe.a.rows() == 0) return make_identity(recipe);
  switch (recipe.kind) {
    case GABBRO_PRECOND_NONE:
      return make_identity(recipe);
    case GABBRO_PRECOND_JACOBI:
      return make_jacobi(recipe);
    case GABBRO_PRECOND_BLOCK_JACOBI:
      return make_block_jacobi(recipe);
    case GABBRO_PRECOND_CHEBYSHEV:
      return make_chebyshev(recipe);
    case GABBRO_PRECOND_GAUSS_SEIDEL:
      return make_gauss_seidel(recipe);
    case GABBRO_PRECOND_SPAI:
      return make_approximate_inverse(recipe);
    default:
      fail(Status::invalid_argument, "precond ", recipe.kind, " names nothing that can be made from a matrix");
  }
}

}  // namespace

template <class T>
Made<T> make_simple(const Recipe<T>& recipe) {
  Made<T> made = make_blank(recipe);
  made->refresh(recipe.queue);
  return made;
}

#define INSTANTIATE(T) template Made<T> make_simple(const Recipe<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
