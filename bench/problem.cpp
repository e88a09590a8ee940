#include "problem.hpp"

#include <gabbro/near_null_space.hpp>
#include <stdexcept>

namespace gabbro::bench {
namespace {

template <class T>
VectorView<T> view_of(const HostArray<T>& array, Index size) {
  return {Pointer<T>(array.get()), size};
}

template <class T>
Modes<T> modes_of(const Queue& queue, const Input& input) {
  const NearNullSpace<T> space = near_null_space<T>(queue, input);
  if (space.basis.cols() <= 1) return {.basis = {}, .constant_null_space = space.exact};
  return {space.basis.to_host(), space.basis.cols(), space.block_size};
}

}  // namespace

template <class T>
HostMatrix<T> download(const SparseMatrix<T>& matrix) {
  if (matrix.wide_indices()) throw std::runtime_error("the benchmark's checks and peers take only 32-bit indices");
  if (matrix.nnz() == 0) throw std::runtime_error("the matrix has no entries, so there is nothing to time");
  HostMatrix<T> host(matrix.rows(), matrix.cols(), matrix.nnz());
  copy(matrix.queue(), matrix.template row_offsets<std::int32_t>(), view_of(host.offsets, host.rows + 1));
  copy(matrix.queue(), matrix.template col_indices<std::int32_t>(), view_of(host.columns, host.nnz));
  copy(matrix.queue(), matrix.values(), view_of(host.values, host.nnz));
  return host;
}

template <class T>
Problem<T>::Problem(const Queue& queue, const Input& input, int threads)
    : Problem(input.to_sparse<T>(queue), modes_of<T>(queue, input), threads) {}

template <class T>
Problem<T>::Problem(SparseMatrix<T> matrix, Modes<T> modes, int threads)
    : threads_(threads), modes_(std::move(modes)), reference_(download(matrix)), planned_(std::move(matrix)) {}

template <class T>
PlannedMatrix<T> Problem<T>::planned_on(const Queue& queue) const {
  const HostMatrix<T>& a = reference_.matrix();
  return PlannedMatrix<T>(SparseMatrix<T>::from_csr(queue, a.rows, a.cols, view_of(a.offsets, a.rows + 1),
                                                    view_of(a.columns, a.nnz), view_of(a.values, a.nnz)));
}

template <class T>
std::vector<T> Problem<T>::right_hand_side(Task task) const {
  if (task.jacobi) return reference_.row_sums();
  return {reference_.random().begin(), reference_.random().end()};
}

template <class T>
std::vector<PeerRun> Problem<T>::peer_products() {
  return peers().products();
}

template <class T>
PeerSolves Problem<T>::peer_solves(Task task, std::span<const T> b) {
  for (const auto& [solved, solves] : solves_) {
    if (solved == task) return solves;
  }
  return solves_.emplace_back(task, peers().solve(task, b)).second;
}

template <class T>
Peers<T>& Problem<T>::peers() {
  if (peers_) return *peers_;
  const Backend backend = planned_.matrix.queue().device().backend;
#ifdef GABBRO_BENCH_CUDA
  if (backend == Backend::cuda) peers_ = cuda_peers(reference_, planned_.matrix);
#endif
  if (!peers_) peers_ = eigen_peers(reference_, threads_, backend == Backend::cpu);
  return *peers_;
}

template HostMatrix<double> download(const SparseMatrix<double>&);
template HostMatrix<std::complex<double>> download(const SparseMatrix<std::complex<double>>&);
template class Problem<double>;
template class Problem<std::complex<double>>;

}  // namespace gabbro::bench
