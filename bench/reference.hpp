// A matrix on the host, and the checks of products and solutions against it. They share no code with the library, use
// every processor, and sum as if in twice the precision.
#pragma once

#include <cstddef>
#include <cstdint>
#include <gabbro/types.hpp>
#include <memory>
#include <span>
#include <vector>

namespace gabbro::bench {

// Unlike a std::vector, it does not spend a pass on zeroing gigabytes.
template <class T>
using HostArray = std::unique_ptr<T[]>;

template <class T>
struct HostMatrix {
  // The arrays are left for the caller to fill.
  HostMatrix(Index row_count, Index col_count, Index entry_count);

  Index rows;
  Index cols;
  Index nnz;
  HostArray<std::int32_t> offsets;
  HostArray<std::int32_t> columns;
  HostArray<T> values;

  [[nodiscard]] Index bytes() const { return 4 * (rows + 1) + (4 + Index{sizeof(T)}) * nnz; }
};

struct ProductError {
  double error = 0;     // The largest |y - A x| / (|A| |x|) of any row.
  bool correct = true;  // Whether every row is within the rounding error of a sum of its length.
};

template <class T>
class Reference {
 public:
  explicit Reference(HostMatrix<T> matrix);

  [[nodiscard]] const HostMatrix<T>& matrix() const { return a_; }

  // Seeded and uniform in [-1, 1], an element per column: the x of products, and the b of solves.
  [[nodiscard]] std::span<const T> random() const { return random_; }

  [[nodiscard]] std::vector<T> row_sums() const;
  [[nodiscard]] std::vector<T> inverse_diagonal() const;

  // Judges y as A random().
  [[nodiscard]] ProductError check_product(std::span<const T> y) const;

  // Judges x as the solution of L x = random(), where L is A's lower triangle, by each row's backward error.
  [[nodiscard]] ProductError check_lower_solve(std::span<const T> x) const;

  // Judges C as A A, entry by entry. Its rows must be sorted, and hold exactly the entries that some product reaches.
  [[nodiscard]] ProductError check_square(const HostMatrix<T>& c) const;

  // |b - A x| / |b|
  [[nodiscard]] double residual(std::span<const T> b, std::span<const T> x) const;

 private:
  HostMatrix<T> a_;
  std::vector<T> random_;
};

}  // namespace gabbro::bench
