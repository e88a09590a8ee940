// Views, and the types that own memory: Vector, Matrix and Scalar.
#include <array>
#include <span>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

static_assert(WritableVector<Vector<float>&> && WritableVector<std::span<float>> && WritableVector<VectorView<float>>);
static_assert(ReadableVector<const Vector<float>&> && !WritableVector<const Vector<float>&>);
static_assert(!WritableVector<VectorView<const float>> && !WritableVector<const std::vector<float>&>);
static_assert(!WritableVector<Vector<float>>, "what is written to a temporary would be lost");
static_assert(WritableMatrix<Matrix<float>&> && !WritableMatrix<const Matrix<float>&>);
static_assert(Element<std::int64_t> && !Element<unsigned> && !Element<long double>);

using Views = OnDevice<float>;
using Floats = std::vector<float>;

TEST_F(Views, SliceInBothDirections) {
  const Vector<float> x(queue, {0, 1, 2, 3, 4, 5, 6});
  EXPECT_EQ(to_host(queue, x.view().slice(1, 3, 2)), (Floats{1, 3, 5}));
  EXPECT_EQ(to_host(queue, x.view().slice(6, 3, -3)), (Floats{6, 3, 0}));
  EXPECT_EQ(to_host(queue, x.view().slice(6, 4, -2).slice(3, 2, -2)), (Floats{0, 4}));
  EXPECT_EQ(to_host(queue, x.view().slice(7, 0)), Floats{});
}

TEST_F(Views, PickPartsOfAMatrix) {
  const Floats by_rows{11, 12, 13, 21, 22, 23};
  const Matrix<float> a(queue, MatrixView(Pointer(by_rows.data()), 2, 3, Layout::row_major));
  EXPECT_EQ(a.to_host(), (Floats{11, 21, 12, 22, 13, 23}));
  EXPECT_EQ(a.to_host(Layout::row_major), by_rows);
  EXPECT_EQ(to_host(queue, a.col(2)), (Floats{13, 23}));
  EXPECT_EQ(to_host(queue, a.view().row(1)), (Floats{21, 22, 23}));
  EXPECT_EQ(to_host(queue, a.view().diagonal()), (Floats{11, 22}));
  EXPECT_EQ(Matrix<float>(queue, a.view().block(0, 1, 2, 2).transposed()).to_host(), (Floats{12, 13, 22, 23}));
}

TEST_F(Views, RefuseToReachOutside) {
  const Matrix<float> a(queue, 4, 3);
  const auto x = a.col(0);
  for (const auto& range : {std::array<Index, 3>{-1, 1, 1}, {0, 5, 1}, {4, 1, 1}, {1, 3, -1}, {0, 2, 0}, {0, -1, 1}}) {
    EXPECT_TRUE(refused(Status::invalid_argument, {"slice", "within 4"},
                        [&] { return x.slice(range[0], range[1], range[2]); }));
  }
  EXPECT_TRUE(refused(Status::invalid_argument, {"rows"}, [&] { return a.view().block(3, 0, 2, 1); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"columns"}, [&] { return a.col(3); }));
}

TEST_F(Views, WrapTheCallersOwnMemory) {
  Vector<float> owner(queue, {1, 2, 3});
  const gabbro_address address = owner.data().address();
  const bool opencl = queue.device().backend == Backend::opencl;
  const auto second =
      opencl ? queue.wrap_opencl<float>(address.handle, address.offset / 4 + 1) : queue.wrap(owner.data().raw() + 1);
  blas::scal(queue, 10, VectorView(second, 2));
  EXPECT_EQ(owner.to_host(), (Floats{1, 20, 30}));
}

template <class T>
using Containers = OnDevice<T>;
TYPED_TEST_SUITE(Containers, Scalars, ScalarNames);

TYPED_TEST(Containers, StartFilled) {
  using T = TypeParam;
  const T value = number<T>(1.5, -2);
  EXPECT_EQ(Vector<T>(this->queue, 5, value).to_host(), std::vector<T>(5, value));
  EXPECT_EQ(Vector<T>(this->queue, 5).to_host(), std::vector<T>(5));
  EXPECT_EQ(Matrix<T>(this->queue, 2, 3, value).to_host(), std::vector<T>(6, value));
  EXPECT_EQ(Scalar<T>(this->queue, value).value(), value);
  EXPECT_EQ(Scalar<T>(this->queue).value(), T{});
}

TYPED_TEST(Containers, TakeBracesAsElements) {
  using T = TypeParam;
  EXPECT_EQ(Vector<T>(this->queue, {5}).to_host(), std::vector<T>(1, T{5}));
  EXPECT_EQ(Vector<T>(this->queue, {5, 6}).size(), 2);
}

using Owners = OnDevice<float>;

TEST_F(Owners, CopyTheirElements) {
  Vector<float> x(queue, {1, 2});
  const Vector<float> constructed = x;
  Vector<float> assigned(queue, 7);
  assigned = x;
  x.assign(Floats{3, 4});
  EXPECT_EQ(constructed.to_host(), (Floats{1, 2}));
  EXPECT_EQ(assigned.to_host(), (Floats{1, 2}));
  EXPECT_EQ(x.to_host(), (Floats{3, 4}));

  Matrix<float> a(queue, 1, 2, 5);
  const Matrix<float> kept = a;
  blas::fill(queue, 0, a.col(1));
  EXPECT_EQ(kept.to_host(), (Floats{5, 5}));
  EXPECT_EQ(a.to_host(), (Floats{5, 0}));
}

TEST_F(Owners, MoveWithoutCopying) {
  Vector<float> x(queue, {1, 2});
  const gabbro_address before = x.data().address();
  const Vector<float> moved = std::move(x);
  EXPECT_EQ(moved.data().address().handle, before.handle);
  EXPECT_EQ(moved.data().address().offset, before.offset);
  EXPECT_EQ(moved.to_host(), (Floats{1, 2}));
}

TEST_F(Owners, MayBeEmpty) {
  const Vector<float> x(queue, 0);
  EXPECT_EQ(Vector(x).to_host(), Floats{});
  EXPECT_EQ(norm2(x).value(), 0);
  EXPECT_EQ(Matrix<float>(queue, 0, 4).to_host(Layout::row_major), Floats{});
  EXPECT_EQ(Matrix<float>(queue, 4, 0).to_host(), Floats{});
}

TEST_F(Owners, KeepTheirQueueAliveAndGiveMemoryBack) {
  const Vector<Index> x(fresh_queue(), 3, Index{1} << 40);
  const Index used = x.queue().pool_usage().used_bytes;
  EXPECT_EQ(Vector(x).to_host(), std::vector<Index>(3, Index{1} << 40));
  EXPECT_EQ(x.queue().pool_usage().used_bytes, used);
}

TEST_F(Owners, RefuseImpossibleSizes) {
  constexpr Index vast = Index{1} << 40;
  EXPECT_TRUE(refused(Status::invalid_argument, {"-1"}, [&] { return Vector<float>(queue, -1); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"-2 x -3"}, [&] { return Matrix<float>(queue, -2, -3); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"shape"}, [&] { return Matrix<float>(queue, vast, vast); }));
}

}  // namespace
}  // namespace gabbro::test
