#include "dense/eigh/lapack.hpp"

#include "blas/vendor/system_blas.hpp"

namespace gabbro::impl::dense {
namespace {

using Size = const i64*;
using Flag = const char*;
using Syevd = void(Flag, Flag, Size, void*, Size, void*, void*, Size, i64*, Size, i64*, std::size_t, std::size_t);
using Heevd = void(Flag, Flag, Size, void*, Size, void*, void*, Size, void*, Size, i64*, Size, i64*, std::size_t,
                   std::size_t);

// Beyond it the workspace's size does not fit a 32-bit integer.
constexpr Index largest_order = 32000;

// The least that LAPACK asks for leaves its reflectors unblocked. This has room for blocks of 64.
Index blocked_work(Index n) { return 64 * n + Index{65} * 64; }

}  // namespace

template <class T>
std::optional<bool> eigh_by_lapack(Queue& queue, MatrixView<T> a, Pointer<RealOf<T>> values, bool with_vectors) {
  const i64 n = a.rows();
  const vendor::SystemBlas* lapack = vendor::system_blas_of(queue);
  if (lapack == nullptr || n > largest_order) return std::nullopt;
  const char* const name = has_imaginary<T> ? "heevd" : "syevd";
  void* const routine = lapack->found().routines->lapack(vendor::type_index<T>, name);
  if (routine == nullptr) return std::nullopt;

  const i64 square = with_vectors ? n * n : 0;
  const i64 for_merges = 2 * square + 6 * n + 1;
  const i64 work_size = std::max(2 * n + square + blocked_work(n), has_imaginary<T> ? 0 : for_merges);
  const i64 integer_size = 5 * n + 3;
  const Array<T> work(queue, work_size);
  const Array<RealOf<T>> real_work(queue, has_imaginary<T> ? for_merges : 0);
  const Array<i64> integers(queue, integer_size);
  const i64 leading = a.col_stride();
  const char* const job = with_vectors ? "V" : "N";
  i64 info = 0;
  lapack->run([&](const vendor::Fortran& /*routines*/) {
    if constexpr (has_imaginary<T>) {
      reinterpret_cast<Heevd*>(routine)(job, "L", &n, a.data().raw(), &leading, values.raw(), work.data().raw(),
                                        &work_size, real_work.data().raw(), &for_merges, integers.data().raw(),
                                        &integer_size, &info, 1, 1);
    } else {
      reinterpret_cast<Syevd*>(routine)(job, "L", &n, a.data().raw(), &leading, values.raw(), work.data().raw(),
                                        &work_size, integers.data().raw(), &integer_size, &info, 1, 1);
    }
  });
  vendor::refuse_negative(static_cast<i32>(info), name);
  return info == 0;
}

#define GABBRO_INSTANTIATE(T) \
  template std::optional<bool> eigh_by_lapack(Queue&, MatrixView<T>, Pointer<RealOf<T>>, bool);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace gabbro::impl::dense
