// The sizes and the matrices that the tests of batched BLAS, LU and Cholesky share.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

#include "support/batches.hpp"
#include "support/constants.hpp"

namespace gabbro::test {

using Infos = std::vector<std::int32_t>;

// A batch of square problems.
struct Case {
  std::vector<Index> orders;
  BatchStorage storage;
  Index sides = 1;  // Right-hand sides. Where sizes vary, the most.

  [[nodiscard]] Index count() const { return std::ssize(orders); }
  [[nodiscard]] Index sides_of(Index k) const {
    return storage >= BatchStorage::variable && k % 3 == 2 ? sides / 2 : sides;
  }
};

inline std::ostream& operator<<(std::ostream& out, const Case& c) {
  return out << c.count() << " of order " << c.orders.front() << " (the first), " << c.sides << " sides, " << c.storage;
}

// Enough for several groups and a ragged last one, as far as the host can check them.
inline Index count_for(Index order) {
  if (order > (on_real_gpu() ? 300 : 100)) return 1;
  if (order > 70) return 2;
  if (order > 32) return on_real_gpu() ? 23 : 2;
  if (order > 8) return on_real_gpu() ? 131 : 5;
  return on_real_gpu() ? 1031 : 37;
}

inline std::vector<Index> orders_to_test() {
  if (emulated()) return {1, 2, 4, 5, 8, 16, 17, 32, 33, 48, 64, 65, 128, 130};
  if (!on_real_gpu()) return {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 24, 31, 32, 33, 48, 64, 65, 96, 128, 130, 259};
  std::vector<Index> orders;
  for (Index order = 1; order <= 70; ++order) orders.push_back(order);
  orders.insert(orders.end(), {80, 95, 96, 97, 112, 127, 128, 129, 130, 160, 200, 255, 256, 257, 384, 513, 1100});
  return orders;
}

// Every order packed and in one more storage; a few orders in every storage; and batches of mixed orders.
inline std::vector<Case> square_cases(const Queue& queue) {
  const std::vector<BatchStorage> all = storages(queue);
  const Index sides[] = {2, 5, 40, 1, 17};
  std::vector<Case> cases;
  std::size_t turn = 0;
  const auto add = [&](std::vector<Index> orders, BatchStorage storage) {
    const Index wanted = sides[turn++ % std::size(sides)];
    cases.push_back({std::move(orders), storage, wanted});
    if (wanted > 5 && cases.back().count() > 30) cases.back().orders.resize(emulated() ? 5 : 29);
  };
  for (const Index order : orders_to_test()) {
    const std::vector<Index> alike(count_for(order), order);
    cases.push_back({alike, BatchStorage::packed, 1});
    if (order <= (emulated() ? 65 : 600)) add(alike, all[turn % all.size()]);
  }
  for (const BatchStorage storage : all) {
    add(std::vector<Index>(11, 3), storage);
    add(std::vector<Index>(3, 19), storage);
    if (on_real_gpu()) add(std::vector<Index>(5, 53), storage);
    if (on_real_gpu()) add(std::vector<Index>(3, 141), storage);
  }
  for (const Index order : {7, 11, 32, 52}) add(std::vector<Index>(2, order), BatchStorage::row_major);
  for (const BatchStorage storage : variable_storages(queue)) {
    add({5, 0, 1, 8, 2, 7, 0, 3, 4}, storage);
    add({9, 32, 0, 17, 1, 16, 4}, storage);
    if (!emulated() || storage == BatchStorage::variable) add({33, 4, 130, 0, 64, 8, 65, 16, 48, 32}, storage);
    if (!on_real_gpu()) continue;
    std::vector<Index> mixed(300);
    for (Index k = 0; k < 300; ++k) mixed[k] = k * 37 % 131;
    mixed[100] = 290;
    cases.push_back({mixed, storage, 2});
  }
  return cases;
}

class OnSquareBatches : public OnBatches {
 protected:
  // Hermitian, and positive definite: the shift exceeds the random part's spectral radius.
  Dense definite_matrix(Index n) {
    const Dense g = random_matrix(n, n);
    return rounded(kind, 0.5 * (g + apply(Op::adjoint, g)) + (2 * std::sqrt(static_cast<double>(n)) + 1) * identity(n));
  }

  Matrices general_matrices(const Case& c) {
    Matrices all;
    for (const Index n : c.orders) all.push_back(random_matrix(n, n));
    return all;
  }

  Matrices definite_matrices(const Case& c) {
    Matrices all;
    for (const Index n : c.orders) all.push_back(definite_matrix(n));
    return all;
  }

  Matrices right_hand_sides(const Case& c) {
    Matrices all;
    for (Index k = 0; k < c.count(); ++k) all.push_back(random_matrix(c.orders[k], c.sides_of(k)));
    return all;
  }

  // It stops at the first that fails.
  void expect_solved(const Matrices& a, const Matrices& x, const Matrices& b, Op op = Op::none) const {
    for (std::size_t k = 0; k < a.size(); ++k) {
      ASSERT_LT(solution_ratio(kind, apply(op, a[k]), x[k], b[k]), most_ratio) << "problem " << k;
    }
  }
};

// Whether only_triangle's marks are all still there.
inline bool other_triangle_is_kept(const Matrices& all, Triangle triangle) {
  return identical(all, only_triangle(all, triangle));
}

inline Matrices room_for_pivots(const Matrices& all) {
  Matrices pivots;
  for (const Dense& a : all) pivots.emplace_back(std::min(a.rows, a.cols), 1, unset);
  return pivots;
}

inline Matrices scaled(const Kind& kind, Matrices all, double scale) {
  for (Dense& a : all) a = rounded(kind, scale * a);
  return all;
}

template <class T>
T narrowed(Wide value) {
  return number<T>(value.real(), value.imag());
}

}  // namespace gabbro::test
