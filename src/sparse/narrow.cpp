#include "sparse/narrow.hpp"

#include <limits>

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(narrow);

namespace {

struct Kernels {
  GABBRO_PORTABLE_KERNELS(narrow, float, i32);
#include "sparse/narrow.cl"
};

Array<i32> narrowed(Queue& /*queue*/, const Array<i32>& indices) { return indices.borrow(); }

Array<i32> narrowed(Queue& queue, const Array<i64>& indices) {
  Array<i32> result(queue, indices.size());
  launch_over(queue, indices.size(),
              Kernels::narrow_indices{.n = indices.size(), .wide = indices.data(), .narrow = result.data()});
  return result;
}

}  // namespace

template <class T>
NarrowCsr<T> narrow(Queue& queue, const AnyCsr<T>& a, const char* user) {
  const auto convert = [&](const auto& csr) -> NarrowCsr<T> {
    if (std::max({csr.rows, csr.cols, csr.nnz()}) >= std::numeric_limits<i32>::max()) {
      fail(Status::unsupported, user, " needs fewer than 2^31 rows, columns and entries, but the matrix is ", csr.rows,
           " x ", csr.cols, " with ", csr.nnz());
    }
    return {csr.rows, csr.cols, narrowed(queue, csr.offsets), narrowed(queue, csr.columns), csr.values.borrow(), {}};
  };
  return std::visit(convert, a);
}

#define INSTANTIATE(T) template NarrowCsr<T> narrow(Queue&, const AnyCsr<T>&, const char*);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
