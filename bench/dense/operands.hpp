// The arrays of a dense case, made on the device, and the library's call on them.
#pragma once

#include <gabbro/vector.hpp>
#include <string>
#include <vector>

#include "dense/errors.hpp"

namespace gabbro::bench {

class DenseOperands {
 public:
  DenseOperands(Queue queue, const DenseWork& work);

  [[nodiscard]] const DenseArrays& arrays() const { return arrays_; }

  // Copies A to where a factorization overwrites it.
  void restore_input() const;

  // So that a run which writes nothing cannot pass on what the one before left.
  void spoil_results() const;

  void finish() const { queue_.finish(); }

  // For a solve, it returns the way that the library took.
  [[nodiscard]] std::string run_library() const;

 private:
  gabbro_vector_view vector(gabbro_type type, Index element_bytes, Index size);
  gabbro_matrix_view matrix(Index cols);
  gabbro_matrix_view random_matrix(Index cols);
  void make_definite() const;
  void make_well_conditioned() const;
  [[nodiscard]] std::string solve_least_squares() const;
  [[nodiscard]] std::string solve_refined() const;

  Queue queue_;
  DenseWork work_;
  std::vector<Vector<std::int32_t>> buffers_;
  DenseArrays arrays_;
};

}  // namespace gabbro::bench
