// For testing batched routines. The element type is a value here, so that a test's logic is compiled once:
//
//   using Lu = OnBatches;
//   GABBRO_FOR_EACH_KIND(Lu);
//   TEST_P(Lu, Factors) {
//     const Matrices given = random_matrices(5, 8, 8);
//     for (const BatchStorage storage : storages()) {
//       const StoredBatch a = store(given, storage);
//       with_type(kind, [&]<class T>(T) { batched::getrf(queue, a.view<T>(), ...); });
//       const Matrices factors = a.download();
#pragma once

#include <complex>
#include <cstdint>
#include <ostream>
#include <vector>

#include "support/fixture.hpp"

namespace gabbro::test {

using Wide = std::complex<double>;

struct Kind {
  gabbro_type type;
  const char* name;
  Index bytes;
  bool complex;
  double eps;
  double least_normal;
  double largest;

  // The nearest value that the type has.
  [[nodiscard]] Wide round(Wide value) const;
};

const Kind& kind_of(gabbro_type type);
std::ostream& operator<<(std::ostream& out, const Kind& kind);

// Calls body(T{}) with the kind's scalar type.
template <class Body>
void with_type(const Kind& kind, const Body& body) {
  if (kind.type == GABBRO_FLOAT) body(float{});
  if (kind.type == GABBRO_DOUBLE) body(double{});
  if (kind.type == GABBRO_COMPLEX_FLOAT) body(std::complex<float>{});
  if (kind.type == GABBRO_COMPLEX_DOUBLE) body(std::complex<double>{});
}

// On the host, by columns.
struct Dense {
  Index rows = 0;
  Index cols = 0;
  std::vector<Wide> values;

  // Filling and copying are in dense.cpp, which is optimised even where the tests are not.
  Dense() = default;
  Dense(Index height, Index width, Wide value = 0);
  Dense(const Dense& other);
  Dense(Dense&&) = default;
  Dense& operator=(const Dense& other);
  Dense& operator=(Dense&&) = default;
  ~Dense() = default;

  Wide& operator()(Index i, Index j) { return values[i + j * rows]; }
  const Wide& operator()(Index i, Index j) const { return values[i + j * rows]; }
  [[nodiscard]] Dense block(Index first_row, Index first_col, Index height, Index width) const;
};

using Matrices = std::vector<Dense>;

Dense identity(Index order);
Dense operator*(const Dense& a, const Dense& b);
Dense operator*(Wide alpha, Dense a);
Dense operator+(Dense a, const Dense& b);
Dense operator-(Dense a, const Dense& b);
Dense apply(Op op, const Dense& a);
Dense rounded(const Kind& kind, Dense a);

// Zero outside the triangle, and with a unit diagonal ones on it.
Dense triangle_of(Dense a, Triangle triangle, Diagonal diagonal = Diagonal::stored);

// Marks what a routine must neither read nor write. A read would spoil the result. The mark is finite, since an update
// would leave a NaN as it is, and small enough that an update changes it.
Matrices only_triangle(Matrices all, Triangle triangle, Diagonal diagonal = Diagonal::stored, double mark = -77);

// The largest sum of a column's magnitudes; NaN if an element is.
double norm1(const Dense& a);
bool all_finite(const Dense& a);

// A NaN equals any other, but 0 is not -0.
bool identical(const Dense& a, const Dense& b);
bool identical(const Matrices& a, const Matrices& b);

// The first column of LU factors in which an entry below the pivot was larger than it, beyond rounding; or -1.
Index first_small_pivot(const Kind& kind, const Dense& lu);

// LAPACK's test ratio, |error| / (n eps scale), must be below this. A NaN gives infinity.
inline constexpr double most_ratio = 30;
double test_ratio(const Kind& kind, const Dense& error, double scale, Index n);

// The same for a solution of A X = B, with the scale |A| |x|: the worst of its columns.
double solution_ratio(const Kind& kind, const Dense& a, const Dense& x, const Dense& b);

enum class BatchStorage : unsigned char {
  packed,       // In a buffer of exactly the needed size.
  padded,       // With gaps after each column and each matrix, and an odd start.
  row_major,    // Padded too.
  interleaved,  // The same element of all matrices lies together.
  offsets,      // In reverse order, with gaps.
  pointers,
  // From here on each matrix has its own sizes, on the device.
  variable,  // At offsets, with its own leading dimension.
  variable_row_major,
  variable_strided,  // In the corner of a matrix of the bounds' size.
  variable_pointers,
};

std::ostream& operator<<(std::ostream& out, BatchStorage storage);

// Those that the queue's back end has: all, or those for matrices of different sizes.
std::vector<BatchStorage> storages(const Queue& queue);
std::vector<BatchStorage> variable_storages(const Queue& queue);

// Matrices on the device, rounded to the kind, which may be that of GABBRO_INT32. Every gap holds a sentinel, which
// is NaN as a number, and far out of range as a pivot.
class StoredBatch {
 public:
  StoredBatch(const Queue& queue, const Kind& kind, const Matrices& matrices, BatchStorage storage);
  StoredBatch(const StoredBatch&) = delete;
  StoredBatch& operator=(const StoredBatch&) = delete;
  ~StoredBatch() = default;

  [[nodiscard]] const gabbro_batch_view& c_view() const { return view_; }
  template <class T>
  [[nodiscard]] BatchView<T> view() const {
    return BatchView<T>(view_);
  }

  // It fails the test if a sentinel has changed.
  [[nodiscard]] Matrices download() const;

 private:
  struct Place {
    Index start, rows, cols, row_stride, col_stride;
  };

  Index lay_out(const Matrices& matrices, BatchStorage storage);
  void upload_tables(const Queue& queue, BatchStorage storage);

  Kind kind_;
  gabbro_batch_view view_{};
  std::vector<Place> places_;
  Vector<std::int32_t> words_;
  Vector<Index> starts_;
  Vector<std::int32_t> sizes_;
};

// What an info holds before the call.
inline constexpr std::int32_t unset = 777;

// The fixture, for each scalar type.
class OnBatches : public testing::TestWithParam<Kind> {
 protected:
  void SetUp() override;

  // Rounded to the kind, with each part uniform in [-1, 1).
  Dense random_matrix(Index rows, Index cols);
  Matrices random_matrices(Index count, Index rows, Index cols);

  [[nodiscard]] std::vector<BatchStorage> storages() const { return test::storages(queue); }
  [[nodiscard]] std::vector<BatchStorage> variable_storages() const { return test::variable_storages(queue); }
  [[nodiscard]] StoredBatch store(const Matrices& matrices, BatchStorage storage = BatchStorage::packed) const {
    return {queue, kind, matrices, storage};
  }
  [[nodiscard]] StoredBatch store_integers(const Matrices& matrices,
                                           BatchStorage storage = BatchStorage::packed) const {
    return {queue, kind_of(GABBRO_INT32), matrices, storage};
  }
  [[nodiscard]] Vector<std::int32_t> unset_info(Index count) const { return {queue, count, unset}; }

  Kind kind = GetParam();
  Queue queue = shared_queue();
  std::mt19937_64 rng{20261225};
};

// Whether the device is a real GPU, where a test can afford many more sizes and problems.
bool on_real_gpu();

std::vector<Kind> scalar_kinds();

}  // namespace gabbro::test

#define GABBRO_FOR_EACH_KIND(suite)                                                    \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(::gabbro::test::scalar_kinds()), \
                           testing::PrintToStringParamName())
