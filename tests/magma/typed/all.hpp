// The tests in one precision. A suite's name ends in its letter.
namespace GABBRO_PRECISION {

using namespace magma_test;
using T = GABBRO_T;
using R = GABBRO_R;
using Held = Buffer<T>;
constexpr Field field = field_of<T>;

const Z alpha = field.number(0.5, -2);
const Z beta = field.number(-1.5, 0.25);
const T t_alpha = scalar<T>(alpha);
const T t_beta = scalar<T>(beta);

}  // namespace GABBRO_PRECISION

#include "magma/typed/batched.hpp"
#include "magma/typed/blas.hpp"
#include "magma/typed/elements.hpp"
#include "magma/typed/factorizations.hpp"
#include "magma/typed/orthogonal.hpp"
#include "magma/typed/sparse.hpp"
