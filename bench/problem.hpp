// A sparse matrix with all that its cases share: its copy on the device, its reference on the host, and its peers.
#pragma once

#include <complex>
#include <gabbro/io.hpp>
#include <memory>
#include <utility>
#include <vector>

#include "peers/peers.hpp"
#include "reference.hpp"

namespace gabbro::bench {

template <class T>
struct PlannedMatrix {
  explicit PlannedMatrix(SparseMatrix<T> unplanned) : matrix(std::move(unplanned)) {
    matrix.queue().trim_pool();
    plan = matrix.plan();
    peak_bytes = matrix.queue().pool_usage().peak_bytes;
  }

  // The same matrix on the same queue, for timing a set-up once more.
  [[nodiscard]] SparseMatrix<T> unplanned_copy() const {
    auto copy = SparseMatrix<T>::from_csr(matrix.queue(), matrix.rows(), matrix.cols(),
                                          matrix.template row_offsets<std::int32_t>(),
                                          matrix.template col_indices<std::int32_t>(), matrix.values());
    matrix.queue().finish();
    return copy;
  }

  SparseMatrix<T> matrix;
  PlanInfo plan{};
  Index peak_bytes = 0;  // The most that the pool held while planning, the matrix included.
};

// What a generated problem knows of its near null space. The default, a constant, has no columns.
template <class T>
struct Modes {
  std::vector<T> basis;
  Index cols = 0;
  Index block_size = 1;
  bool constant_null_space = false;
};

template <class T>
HostMatrix<T> download(const SparseMatrix<T>& matrix);

template <class T>
class Problem {
 public:
  // `threads` is for the peers on the CPU.
  Problem(const Queue& queue, const Input& input, int threads);

  [[nodiscard]] const PlannedMatrix<T>& planned() const { return planned_; }
  [[nodiscard]] const Reference<T>& reference() const { return reference_; }
  [[nodiscard]] const Modes<T>& modes() const { return modes_; }

  // A copy for another device.
  [[nodiscard]] PlannedMatrix<T> planned_on(const Queue& queue) const;

  [[nodiscard]] std::vector<T> right_hand_side(Task task) const;

  [[nodiscard]] std::vector<PeerRun> peer_products();

  // The peers solve each task only once.
  [[nodiscard]] PeerSolves peer_solves(Task task, std::span<const T> b);

 private:
  Problem(SparseMatrix<T> matrix, Modes<T> modes, int threads);

  Peers<T>& peers();

  int threads_;
  Modes<T> modes_;
  Reference<T> reference_;
  PlannedMatrix<T> planned_;
  std::unique_ptr<Peers<T>> peers_;
  std::vector<std::pair<Task, PeerSolves>> solves_;
};

}  // namespace gabbro::bench
