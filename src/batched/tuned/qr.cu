// QR above order 32: a group for each matrix, in panels and blocks as in lu.cu. The triangular factor of a block of
// reflectors is never formed. Its inverse is the reflectors' Gram matrix with 1 / tau on the diagonal, so applying it
// is a forward substitution.
#include "batched/tuned/qr_panel.cuh"
#include "batched/tuned/strip.cuh"

namespace gabbro::impl::cuda {
namespace {

// The unit lower trapezoid of a matrix.
template <class T>
struct Reflectors {
  Strided<T> matrix;
  int below;  // How far below the diagonal the first element is.

  __device__ __forceinline__ T operator()(int i, int j) const {
    return below > j - i ? matrix(i, j) : make<T>(below == j - i ? 1 : 0);
  }
  [[nodiscard]] __device__ __forceinline__ Reflectors from(int i, int j) const {
    return {matrix.from(i, j), below + i - j};
  }
};

// Applies the reflectors from `first` up to `end` to the columns from there up to `last`. Their products with the
// `earlier` reflectors before them go into the Gram matrix, whose element (0, 0) is the first one's.
template <class T>
__device__ __forceinline__ void update(Strided<T> a, int rows, int first, int end, int last, int earlier,
                                       SharedMatrix<T> gram) {
  using S = TileScalar<T>;
  const Reflectors<T> v{a.from(first, first), 0};
  const int room = (earlier + strip_width - 1) / strip_width * strip_width;
  for_each_strip(room + last - end, false, [&](const StripShare& share, int column, int columns) {
    const bool is_earlier = column < room;
    const Strided<T> c = a.from(first, is_earlier ? first - earlier + column : end + column - room);
    Strip<T, deepest_update<T>> strip(end - first, is_earlier ? smaller(columns, earlier - column) : columns);
    strip.project(v, c, rows - first);
    if (is_earlier) {
      strip.store(gram.from(0, column - earlier));
      return;
    }
    strip.solve(
        gram, [&](int i) { return [tau = convert<S>(gram(i, i))](S remainder) { return conj_mul(tau, remainder); }; });
    strip.template subtract<QrPanel<T>::width>(v, c, 0, rows - first, share, Unchanged{});
  });
}

template <class T>
__device__ __forceinline__ void factor(Strided<T> a, int rows, int cols, Strided<T> tau, int depth) {
  auto& shared = *reinterpret_cast<QrShared<T>*>(shared_memory());
  const SharedMatrix<T> gram{
      reinterpret_cast<T*>(shared_memory() + QrShared<T>::bytes_before_gram(static_cast<int>(blockDim.x))),
      QrShared<T>::gram_pitch(depth)};
  const int steps = smaller(rows, cols);
  for (int block = 0; block < steps; block += depth) {
    const int block_end = smaller(block + depth, steps);
    for (int panel = block; panel < block_end; panel += QrPanel<T>::width) {
      const int panel_end = smaller(panel + QrPanel<T>::width, block_end);
      const SharedMatrix<T> own_gram = gram.from(panel - block, panel - block);
      QrPanel<T>(shared, rows - panel).factor(a.from(panel, panel), panel_end - panel, own_gram);
      __syncthreads();
      if (THREAD_ID < panel_end - panel) tau(panel + THREAD_ID, 0) = own_gram(THREAD_ID, THREAD_ID);
      const int earlier = block_end < cols ? panel - block : 0;
      GABBRO_ROLLED
      for (int pass = 0; pass < (panel_end == block_end ? 2 : 1); ++pass) {
        const bool whole_block = pass == 1;
        update(a, rows, whole_block ? block : panel, panel_end, whole_block ? cols : block_end,
               whole_block ? 0 : earlier, whole_block ? gram : own_gram);
        __syncthreads();
      }
    }
  }
}

template <class T>
__device__ __forceinline__ void factor_each(const QrArguments<T>& x) {
  for_each_by_group(x.share, 1, [&](i64 problem, int /*part*/) {
    const Located a = locate(x.a, problem);
    const Located tau = locate(x.tau, problem);
    const int fault = first_fault(misfit(a, a.rows, a.cols), lacks_room(tau, smaller(a.rows, a.cols)));
    if (THREAD_ID == 0) x.share.info[problem] = fault;
    if (fault == 0) factor(matrix_at(x.a, a), a.rows, a.cols, matrix_at(x.tau, tau), x.depth);
  });
}

}  // namespace

GABBRO_TUNED_KERNEL(tuned_qr, large, QrArguments, large_threads, 1, factor_each(arguments))

}  // namespace gabbro::impl::cuda
