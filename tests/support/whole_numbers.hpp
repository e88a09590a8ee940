// Matrices of small whole numbers, whose products are exact in every type and in any order.
#pragma once

#include "support/constants.hpp"
#include "support/matrices.hpp"

namespace gabbro::test {

// An enumeration of the C++ API as C has it.
template <class Enum>
std::int32_t raw(Enum value) {
  return static_cast<std::int32_t>(value);
}

inline testing::AssertionResult succeeds(gabbro_status status) {
  return status == GABBRO_OK ? testing::AssertionSuccess() : testing::AssertionFailure() << gabbro_last_error();
}

// Unlike `identical`, it takes -0 for 0, and no NaN.
inline testing::AssertionResult same(const Dense& got, const Dense& expected) {
  if (got.rows != expected.rows || got.cols != expected.cols) return testing::AssertionFailure() << "the shapes differ";
  const auto [is, should_be] = std::ranges::mismatch(got.values, expected.values);
  if (is == got.values.end()) return testing::AssertionSuccess();
  const Index at = is - got.values.begin();
  return testing::AssertionFailure() << "(" << at % got.rows << ", " << at / got.rows << ") is " << *is << ", not "
                                     << *should_be;
}

class OnWholeNumbers : public OnMatrices {
 protected:
  // Each part from -most to most.
  Dense whole(Index rows, Index cols, int most = 3) {
    Dense a(rows, cols);
    const auto part = [&](std::uint64_t bits) {
      return static_cast<double>(static_cast<int>((bits & 0xFFFFFF) * (2 * most + 1) >> 24) - most);
    };
    for (Wide& value : a.values) {
      const std::uint64_t bits = rng();
      value = {part(bits), kind.complex ? part(bits >> 32) : 0};
    }
    return a;
  }

  // A column whose product with a matrix shows any wrong element.
  Dense probe(Index rows) { return whole(rows, 1, 500) + Dense(rows, 1, 501); }

  // One of each list, and of the storages, at random.
  template <class List>
  typename List::value_type any_of(const List& list) {
    return list[rng() % list.size()];
  }
  StoredMatrix anywhere(const Dense& a) { return place(a, any_of(matrix_storages)); }

  // Whether the device can afford sizes that cross every blocking.
  [[nodiscard]] bool affords_large() const {
    return on_real_gpu() || (queue.device().backend == Backend::cpu && kind.type == GABBRO_DOUBLE && !emulated());
  }

  [[nodiscard]] const Kind& real_kind() const { return kind_of(kind.eps < 1e-10 ? GABBRO_DOUBLE : GABBRO_FLOAT); }
};

}  // namespace gabbro::test
