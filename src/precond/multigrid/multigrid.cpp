#include "precond/preconditioner.hpp"

namespace gabbro::impl {

template <class T>
Made<T> make_multigrid(const Recipe<T>& /*recipe*/) {
  fail(Status::unsupported, "this preconditioner is not written yet");
}

#define INSTANTIATE(T) template Made<T> make_multigrid(const Recipe<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
