#include "precond/simple/kinds.hpp"

namespace gabbro::impl {
namespace {

// Each has done its work on the pattern, and none on the values.
template <class T>
Made<T> analysed(const Recipe<T>& recipe) {
  switch (recipe.kind) {
    case GABBRO_PRECOND_NONE:
      return make_identity(recipe);
    case GABBRO_PRECOND_JACOBI:
      return make_jacobi(recipe);
    default:
      fail(Status::unsupported, "this preconditioner is not written yet");
  }
}

}  // namespace

template <class T>
Made<T> make_simple(const Recipe<T>& recipe) {
  Made<T> made = analysed(recipe);
  made->refresh(recipe.queue);
  return made;
}

#define INSTANTIATE(T) template Made<T> make_simple(const Recipe<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
