#include "magma/support.hpp"

#include <cstring>
#include <random>

namespace magma_test {
namespace {

constexpr int padding = 3;
constexpr double filler = 777;

Mat made(int rows, int cols, const std::function<Z(int, int)>& element) {
  Mat a(rows, cols);
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) a(i, j) = element(i, j);
  }
  return a;
}

bool within(magma_uplo_t uplo, int i, int j) { return uplo == MagmaLower ? i >= j : i <= j; }

void exchange_rows(Mat& a, int first, int second) {
  for (int j = 0; j < a.cols; ++j) std::swap(a(first, j), a(second, j));
}

Memory padded(Field field, const Mat& a, Place place) {
  const int ld = a.rows + padding;
  std::vector<char> bytes(static_cast<std::size_t>(ld) * a.cols * field.bytes());
  for (int i = 0; i < ld * a.cols; ++i) field.store(bytes.data(), i, i % ld < a.rows ? a(i % ld, i / ld) : filler);
  return {bytes.data(), bytes.size(), place};
}

}  // namespace

magma_queue_t queue = nullptr;

Mat operator*(const Mat& a, const Mat& b) {
  EXPECT_EQ(a.cols, b.rows);
  Mat c(a.rows, b.cols);
  for (int j = 0; j < b.cols; ++j) {
    for (int k = 0; k < std::min(a.cols, b.rows); ++k) {
      for (int i = 0; i < a.rows && b(k, j) != 0.0; ++i) c(i, j) += a(i, k) * b(k, j);
    }
  }
  return c;
}

Mat operator*(Z alpha, Mat a) {
  for (Z& value : a.values) value *= alpha;
  return a;
}

Mat operator+(Mat a, const Mat& b) {
  for (std::size_t i = 0; i < a.values.size(); ++i) a.values[i] += b.values.at(i);
  return a;
}

Mat op(magma_trans_t trans, const Mat& a) {
  if (trans == MagmaNoTrans) return a;
  return made(a.cols, a.rows, [&](int i, int j) { return trans == MagmaTrans ? a(j, i) : conj(a(j, i)); });
}

Mat identity(int rows, int cols) {
  return made(rows, cols, [](int i, int j) { return i == j ? 1 : 0; });
}

Mat corner(const Mat& a, int rows, int cols) {
  return made(rows, cols, [&](int i, int j) { return a(i, j); });
}

Mat diagonal_matrix(const Mat& column) {
  return made(column.rows, column.rows, [&](int i, int j) { return i == j ? column(i) : 0; });
}

Mat diagonal_of(const Mat& a) {
  return made(std::min(a.rows, a.cols), 1, [&](int i, int) { return a(i, i); });
}

double norm(const Mat& a) {
  double squares = 0;
  for (const Z value : a.values) squares += std::norm(value);
  return std::sqrt(squares);
}

Mat triangle(magma_uplo_t uplo, Mat a, magma_diag_t diag) {
  for (int k = 0; diag == MagmaUnit && k < std::min(a.rows, a.cols); ++k) a(k, k) = 1;
  return overlay(uplo, a, Mat(a.rows, a.cols));
}

Mat overlay(magma_uplo_t uplo, const Mat& a, Mat rest) {
  return made(a.rows, a.cols, [&](int i, int j) { return within(uplo, i, j) ? a(i, j) : rest(i, j); });
}

Mat from_lu(const Mat& factors, const int* pivots) {
  const int k = std::min(factors.rows, factors.cols);
  Mat a = triangle(MagmaLower, corner(factors, factors.rows, k), MagmaUnit) *
          triangle(MagmaUpper, corner(factors, k, factors.cols));
  for (int i = k - 1; pivots != nullptr && i >= 0; --i) exchange_rows(a, i, pivots[i] - 1);
  return a;
}

Mat from_cholesky(magma_uplo_t uplo, const Mat& factor) {
  const Mat t = triangle(uplo, factor);
  return uplo == MagmaLower ? t * adjoint(t) : adjoint(t) * t;
}

// L = P(1) L(1) P(2) L(2) ..., or U likewise from the last column, as LAPACK's hetrf defines them.
Mat from_bunch_kaufman(magma_uplo_t uplo, const Mat& factors, const int* pivots) {
  const int n = factors.rows;
  const int step = uplo == MagmaLower ? 1 : -1;
  Mat product = identity(n, n);
  Mat d(n, n);
  for (int k = uplo == MagmaLower ? 0 : n - 1; k >= 0 && k < n; k += pivots[k] < 0 ? 2 * step : step) {
    const int last = pivots[k] < 0 ? k + step : k;
    EXPECT_EQ(pivots[k], pivots[last]);
    Mat part = identity(n, n);
    for (const int j : {k, last}) {
      for (int i = last + step; i >= 0 && i < n; i += step) part(i, j) = factors(i, j);
      d(j, j) = factors(j, j);
    }
    d(last, k) = factors(last, k);
    d(k, last) = conj(factors(last, k));
    exchange_rows(part, last, std::abs(pivots[k]) - 1);
    product = product * part;
  }
  return product * d * adjoint(product);
}

Mat q_of(const Mat& factors, const Mat& tau) {
  const Mat vectors = triangle(MagmaLower, factors, MagmaUnit);
  Mat q = identity(factors.rows, factors.rows);
  for (int k = 0; k < tau.rows; ++k) {
    const Mat v = made(factors.rows, 1, [&](int i, int) { return vectors(i, k); });
    q = q + -tau(k) * (q * v) * adjoint(v);
  }
  return q;
}

Mat Field::random(int rows, int cols) const {
  static std::minstd_rand source;
  const auto next = [] { return static_cast<double>(source() % 2048) / 1024 - 1; };
  return made(rows, cols, [&](int, int) { return number(next(), next()); });
}

Mat Field::dominant(int rows, int cols) const {
  return random(rows, cols) + 2.0 * std::max(rows, cols) * identity(rows, cols);
}

Mat Field::hermitian(int n) const {
  const Mat a = random(n, n);
  return a + adjoint(a);
}

Mat Field::definite(int n) const { return hermitian(n) + 3.0 * n * identity(n, n); }

testing::AssertionResult Field::near(const Mat& found, const Mat& expected, double scale) const {
  if (found.rows != expected.rows || found.cols != expected.cols)
    return testing::AssertionFailure() << "the shapes differ";
  const double eps = single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  const double error = norm(found + -1.0 * expected);
  const double limit = 50 * eps * std::max(norm(expected), scale);
  if (error <= limit) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the error is " << error << ", and may be " << limit;
}

testing::AssertionResult Field::near(Z found, Z expected) const {
  return near(found * identity(1, 1), expected * identity(1, 1), 1);
}

testing::AssertionResult Field::solves(const Mat& a, const Mat& x, const Mat& b) const {
  return near(a * x, b, norm(a) * norm(x));
}

void Field::store(void* array, int i, Z value) const {
  const std::complex<float> narrow(value);
  std::memcpy(static_cast<char*>(array) + std::ptrdiff_t{i} * bytes(),
              single ? static_cast<const void*>(&narrow) : &value, bytes());
}

Z Field::load(const void* array, int i) const {
  std::complex<float> narrow;
  Z wide;
  std::memcpy(single ? static_cast<void*>(&narrow) : &wide,
              static_cast<const char*>(array) + std::ptrdiff_t{i} * bytes(), bytes());
  return single ? Z(narrow) : wide;
}

Memory::Memory(const void* contents, std::size_t bytes, Place place) : bytes_(bytes), place_(place) {
  void* made = nullptr;
  EXPECT_EQ((place == Place::device ? magma_malloc : magma_malloc_cpu)(&made, bytes), 0);
  memory_.reset(made, place == Place::device ? magma_free : magma_free_cpu);
  if (place == Place::device)
    magma_setvector(static_cast<int>(bytes), 1, contents, 1, made, 1, queue);
  else if (bytes > 0)
    std::memcpy(made, contents, bytes);
}

void Memory::read(void* to) const {
  if (place_ == Place::device)
    magma_getvector(static_cast<int>(bytes_), 1, data(), 1, to, 1, queue);
  else if (bytes_ > 0)
    std::memcpy(to, data(), bytes_);
}

Stored::Stored(Field field, const Mat& a, Place place)
    : ld(a.rows + padding), field_(field), shape_(a), memory_(padded(field, a, place)) {}

Mat Stored::get() const {
  std::vector<char> bytes(static_cast<std::size_t>(ld) * shape_.cols * field_.bytes());
  memory_.read(bytes.data());
  int overwritten = 0;
  for (int i = 0; i < ld * shape_.cols; ++i) {
    if (i % ld >= shape_.rows && field_.load(bytes.data(), i) != filler) ++overwritten;
  }
  EXPECT_EQ(overwritten, 0);
  return made(shape_.rows, shape_.cols, [&](int i, int j) { return field_.load(bytes.data(), i + j * ld); });
}

std::string complaint(const std::function<void()>& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

std::string output(const std::function<void()>& call) {
  testing::internal::CaptureStdout();
  call();
  return testing::internal::GetCapturedStdout();
}

bool on_cpu() { return magma_getdevice_arch() == 0; }

}  // namespace magma_test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (magma_init() != MAGMA_SUCCESS) return 1;
  magma_queue_create(0, &magma_test::queue);
  const int status = RUN_ALL_TESTS();
  magma_queue_destroy(magma_test::queue);
  return magma_finalize() == MAGMA_SUCCESS ? status : 1;
}
