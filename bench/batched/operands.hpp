// One batched case on the device: its input, the call of the library, and the check of whoever computed last.
#pragma once

#include <gabbro/batch_view.h>

#include <vector>

#include "batched/storage.hpp"

namespace gabbro::bench {

// Matrices lie by columns with no gaps, and vectors `order` elements apart.
struct Arrays {
  Words a;
  Words b;       // Square matrices, or a block of vectors for each solve.
  Words result;  // QR's tau, or the product.
  Words pivots;
  Words info;
};

// One and zero in a workload's type, on the host.
class Coefficients {
 public:
  explicit Coefficients(bool single) : single_(single) {}

  [[nodiscard]] const char* one() const { return element(0); }
  [[nodiscard]] const char* zero() const { return element(1); }

 private:
  [[nodiscard]] const char* element(int k) const {
    return single_ ? reinterpret_cast<const char*>(&floats[k]) : reinterpret_cast<const char*>(&doubles[k]);
  }

  alignas(16) static constexpr std::complex<float> floats[] = {1.0F, 0.0F};
  alignas(16) static constexpr std::complex<double> doubles[] = {1.0, 0.0};
  bool single_;
};

class Operands {
 public:
  Operands(BatchStorage& storage, const Workload& work);

  [[nodiscard]] const Arrays& arrays() const { return arrays_; }

  // Spoils all that is only written, so that no result of an earlier run can pass.
  void spoil_results() const;
  void restore_input() const;
  void run_library() const;

  // The largest backward error in a sample of the problems. It throws if one is too large, or any info is not 0.
  [[nodiscard]] double check(bool with_info) const;

 private:
  void lay_out();
  void make_input();
  void factor() const;

  [[nodiscard]] double heavy(std::complex<double> diagonal, Index n) const;
  [[nodiscard]] Index start_of(Index problem) const;
  [[nodiscard]] Words elements(Words array, Index first, Index count) const;
  [[nodiscard]] gabbro_batch_view matrices(Words array) const;
  [[nodiscard]] gabbro_batch_view vectors(Words array, gabbro_type type) const;

  [[nodiscard]] Square input_a(Index problem) const;
  [[nodiscard]] double error_of(Index problem) const;

  BatchStorage& storage_;
  Queue queue_;
  Workload work_;
  const RandomPool& pool_;
  Index tile_count_;            // The A of problem k is that of problem k mod tile_count_.
  std::vector<Index> offsets_;  // If the orders vary.
  gabbro_address device_offsets_{};
  gabbro_address device_orders_{};
  Arrays arrays_;
  Words saved_a_;
  Words saved_b_;
};

}  // namespace gabbro::bench
