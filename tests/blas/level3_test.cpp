// Products and solves must be those of the portable kernels, whoever computes them.
#include "blas/samples.hpp"
#include "blas/vendor/cublas.hpp"
#include "blas/vendor/system_blas.hpp"

#ifdef GABBRO_TEST_CUDA_DRIVER
#include "support/cuda_driver.hpp"
#endif

namespace gabbro::impl {
namespace {

struct Shape {
  Index m, n, k;
};

// The `number`th way to store, conjugate and restrict a product. From 24 on, B is A's transpose or adjoint.
template <class T>
class Multiplication {
 public:
  static constexpr int ways = 48;

  Multiplication(Queue& queue, Shape shape, int number)
      : mirrored_(number >= 24),
        left_(queue, std::max(shape.m, shape.n), shape.k, order(number, number % 11 == 10), 1),
        right_(queue, shape.k, shape.n, order(number / 2, number % 13 == 12), 2),
        c_(queue, shape.m, shape.n, order(number / (mirrored_ ? 2 : 4), number % 7 == 6), 3),
        a_(left_.view().block(0, 0, shape.m, shape.k), number % 3 == 1),
        b_(mirrored_ ? left_.view().block(0, 0, shape.n, shape.k).transposed() : right_.view(), number % 3 == 2),
        alpha_(make<T>(2, number % 5 == 3 ? 1 : 0)),
        beta_(number % 5 == 0 ? T{} : make<T>(-3, number % 5 == 4 ? 2 : 0)) {
    if (mirrored_ || number % 6 == 5) mode_.part = number / 12 % 2 == 0 ? Part::lower : Part::upper;
    mode_.real_diagonal = mode_.part != Part::all && a_.conjugated != b_.conjugated;
    const auto nan = std::numeric_limits<RealOf<T>>::quiet_NaN();
    if (is_zero(beta_)) c_(0, 0) = c_(shape.m - 1, 0) = c_(0, shape.n - 1) = make<T>(nan, nan);
  }

  std::vector<T> result(Queue& queue) const {
    c_.upload(queue);
    gemm(queue, {alpha_}, a_, b_, {beta_}, c_.view(), mode_);
    return c_.download(queue);
  }

 private:
  static Order order(int bits, bool scattered) { return scattered ? Order::scattered : static_cast<Order>(bits % 2); }

  bool mirrored_;
  Sample<T> left_, right_, c_;
  Input<T> a_, b_;
  T alpha_, beta_;
  GemmMode mode_;
};

template <class T>
class Level3 : public testing::Test {
 protected:
  static constexpr Index wide = has_imaginary<T> ? 84 : 132;  // Just large enough for the system's BLAS.

  // Returns how many ways took no kernel of ours.
  static int expect_products(Queue& queue, Shape shape, int first = 0, int step = 1) {
    const auto portable = portable_queue(queue.traits().id.c_str());
    int handed_over = 0;
    for (int number = first; number < Multiplication<T>::ways; number += step) {
      const Multiplication<T> product(queue, number % 16 < 8 ? shape : Shape{shape.n, shape.m, shape.k}, number);
      const Index launches = queue.counters().launches;
      EXPECT_EQ(count_differences(product.result(queue), product.result(*portable)), 0)
          << shape.m << " x " << shape.n << " x " << shape.k << ", way " << number;
      handed_over += queue.counters().launches == launches ? 1 : 0;
    }
    return handed_over;
  }

  static int expect_solves(Queue& queue, Index order, Index cols) {
    const auto portable = portable_queue();
    int handed_over = 0;
    for (int way = 0; way < 18; ++way) {
      Sample<T> a(queue, order, order, way == 16 ? Order::scattered : static_cast<Order>(way % 2));
      const Sample<T> b(queue, order, cols, way == 17 ? Order::scattered : static_cast<Order>(way / 2 % 2), 2);
      for (Index k = 0; k < order * order; ++k) {
        T& element = a(k % order, k / order);
        element = k % (order + 1) == 0 ? make<T>(2, 1) : element / static_cast<RealOf<T>>(4 * order);
      }
      a.upload(queue);
      const Triangular<T> triangle{{a.view(), way / 4 % 2 == 1},
                                   way / 8 % 2 == 0 ? Triangle::lower : Triangle::upper,
                                   way % 3 == 0 ? Diagonal::unit : Diagonal::stored};
      const auto result = [&](Queue& by) {
        b.upload(by);
        solve_from_left(by, triangle, b.view());
        return b.download(by);
      };
      const Index launches = queue.counters().launches;
      EXPECT_EQ(count_differences(result(queue), result(*portable), 100 * epsilon_of<T>), 0)
          << order << ", way " << way;
      handed_over += queue.counters().launches == launches ? 1 : 0;
    }
    return handed_over;
  }

  static void expect_library(const std::string& blas, int step) {
    const auto queue = queue_with(blas, 2);
    EXPECT_GE(expect_products(*queue, {wide + 9, wide, wide - 3}, 0, step), 14 / step);
    EXPECT_GE(expect_solves(*queue, wide, wide + 5), 10);
  }
};
TYPED_TEST_SUITE(Level3, Scalars);

TYPED_TEST(Level3, BuiltInProductsCrossEveryBlocking) {
  for (const int threads : {1, 5}) {
    const auto queue = queue_with("builtin", threads);
    EXPECT_EQ(this->expect_products(*queue, {53, 17, 7}), 0);
    int first = threads;
    for (const Shape shape : {Shape{211, 203, 20}, Shape{19, 790, 33}, Shape{101, 50, 270}, Shape{21, 14, 2100}}) {
      EXPECT_EQ(this->expect_products(*queue, shape, first++ % 7, 7), 0);
    }
  }
}

TYPED_TEST(Level3, BuiltInSolves) {
  const auto queue = queue_with("builtin", 3);
  for (const Index order : {1, 48, 115}) EXPECT_EQ(this->expect_solves(*queue, order, order == 48 ? 210 : 9), 0);
}

TYPED_TEST(Level3, ALibraryWith32BitIntegers) { this->expect_library(MOCK_BLAS_32, 7); }
TYPED_TEST(Level3, ALibraryWith64BitIntegersAndSuffixes) { this->expect_library(MOCK_BLAS_64, 7); }

TYPED_TEST(Level3, TheSystemsLibrary) {
  if (vendor::system_blas_of(*queue_with("auto", 2)) == nullptr) GTEST_SKIP() << vendor::find_blas("").survey.fault;
  this->expect_library("auto", 1);
}

TYPED_TEST(Level3, ASubnormalDiagonalDoesNotOverflow) {
  using T = TypeParam;
  const RealOf<T> tiny = least_normal_of<T> / 16;
  for (const char* blas : {"auto", "builtin"}) {
    const auto queue = queue_with(blas);
    Sample<T> a(*queue, this->wide, this->wide);
    Sample<T> b(*queue, this->wide, this->wide);
    for (Index k = 0; k < this->wide * this->wide; ++k) {
      a(k % this->wide, k / this->wide) = make<T>(k % (this->wide + 1) == 0 ? tiny : 0);
      b(k % this->wide, k / this->wide) = make<T>(3 * tiny);
    }
    a.upload(*queue);
    b.upload(*queue);
    solve_from_left(*queue, lower(a.view()), b.view());
    EXPECT_EQ(real_part(*b.view().data().raw()), 3) << blas;
  }
}

// Large enough for cuBLAS.
constexpr Shape on_card{2200, 2051, 1030};

std::string cublas_absence() {
  const Discovery& found = discover(Backend::cuda);
  return found.absence.empty() ? vendor::survey_cublas(*queue_with("auto", 0, "cuda")).fault : found.absence;
}

TYPED_TEST(Level3, Cublas) {
  if (const std::string absence = cublas_absence(); !absence.empty()) GTEST_SKIP() << absence;
  const auto queue = queue_with("auto", 0, "cuda");
  constexpr int aligned_way = 15;  // All by rows of an even length.
  EXPECT_EQ(this->expect_products(*queue, on_card, aligned_way, 48), 1);
  // A triangle's diagonal blocks are always ours.
  const int misaligned = this->expect_products(*queue, on_card, 0, 7) + this->expect_products(*queue, on_card, 18, 48);
  if (std::is_same_v<TypeParam, double> && queue->traits().architecture == 90) {
    EXPECT_EQ(misaligned, 0) << "the built-in kernel is the faster for these";
  } else {
    EXPECT_GE(misaligned, 2);
  }
  EXPECT_EQ(this->expect_products(*queue_with("builtin", 0, "cuda"), on_card, 0, 48), 0);
}

#ifdef GABBRO_TEST_CUDA_DRIVER
// A third of a whole number needs all the bits of a float, and keeps them in a product with the identity.
TEST(Cublas, GivesTheSameBitsInAGraphAndRoundsOnlyIfAllowed) {
  if (const std::string absence = cublas_absence(); !absence.empty()) GTEST_SKIP() << absence;
  const test::OwnStream context(0);
  const auto queue = queue_with("auto", 0, "cuda:0");
  const Index n = on_card.m;
  Sample<float> a(*queue, n, n, Order::rows);
  Sample<float> identity(*queue, n, n, Order::rows);
  const Sample<float> c(*queue, n, n, Order::rows);
  for (Index k = 0; k < n * n; ++k) {
    a(k / n, k % n) /= 3;
    identity(k / n, k % n) = k % (n + 1) == 0 ? 1 : 0;
  }
  a.upload(*queue);
  identity.upload(*queue);

  // The queue's first call, and so the making of its handle, is in the capture.
  const auto square = [&] { multiply(*queue, a.view(), a.view(), c.view()); };
  const test::CapturedGraph graph(static_cast<CUstream>(queue->stream().native()), square);
  graph.replay();
  const std::vector<float> replayed = c.download(*queue);
  c.upload(*queue);
  square();
  EXPECT_EQ(count_differences(c.download(*queue), replayed), 0);

  multiply(*queue, a.view(), identity.view(), c.view(), {.arithmetic = Arithmetic::reduced});
  EXPECT_EQ(count_differences(c.download(*queue), a.download(*queue), 1e-3), 0);
  multiply(*queue, a.view(), identity.view(), c.view());
  EXPECT_EQ(count_differences(c.download(*queue), a.download(*queue)), 0);
  EXPECT_EQ(queue->counters().launches, 0);
}
#endif

}  // namespace
}  // namespace gabbro::impl
