// New sparse matrices from old, and products with dense ones.
#include <gabbro/sparse_arithmetic.hpp>

#include "support/sparse_entries.hpp"

namespace gabbro::test {
namespace {

class SparseArithmetic : public OnSparseEntries {
 protected:
  std::vector<Entries> samples() {
    return {{0, 0},
            {0, 3},
            {4, 0},
            {3, 5},
            random_entries(1, 1, 1),
            random_entries(70, 45, 60),
            random_entries(33, 90, 700),
            entries_of(one_heavy_row(300))};
  }

  // Of call(queue, arguments..., &result). It must take an update in its own order.
  template <class Call, class... Arguments>
  Entries result_of(Call call, Arguments... arguments) {
    SparseHandle handle;
    detail::check(call(queue.handle(), arguments..., handle.out()));
    const Entries result = download(handle);
    Entries updated = result;
    std::vector<Wide> values;
    values.reserve(updated.at.size());
    for (auto& entry : updated.at) values.push_back(entry.second = whole());
    detail::check(gabbro_sparse_update(queue.handle(), handle.get(), place(column_of(values)).c_vector()));
    EXPECT_EQ(download(handle), updated);
    return result;
  }

  std::vector<Index> shuffled(Index n) {
    std::vector<Index> order(n);
    std::iota(order.begin(), order.end(), Index{0});
    std::ranges::shuffle(order, rng);
    return order;
  }

  void expect_product(const Entries& a, const SparseHandle& handle, Op op, Index width, MatrixStorage of_b,
                      MatrixStorage of_c, bool adds) {
    SCOPED_TRACE(testing::Message() << a << ", width " << width << ", " << of_b << ", " << of_c);
    const bool plain = op == Op::none;
    const Wide alpha = kind.round({2, -1});
    const Wide beta = adds ? kind.round({-3, 1}) : 0;
    const Dense b = whole_matrix(plain ? a.cols : a.rows, width);
    const Dense old = whole_matrix(plain ? a.rows : a.cols, width);
    Dense expected = beta * old;
    for (const auto& [where, value] : a.at) {
      const auto [i, k] = plain ? where : std::pair(where.second, where.first);
      const Wide factor = alpha * (op == Op::adjoint ? std::conj(value) : value);
      for (Index j = 0; j < width; ++j) expected(i, j) += factor * b(k, j);
    }
    const StoredMatrix c = place(adds ? old : Dense(old.rows, width, std::nan("")), of_c);
    detail::check(gabbro_sparse_multiply_dense(
        queue.handle(), static_cast<gabbro_op>(op), place(Dense(1, 1, alpha)).c_scalar(), handle.get(),
        place(b, of_b).c_view(), place(Dense(1, 1, beta)).c_scalar(), c.c_view()));
    EXPECT_TRUE(c.download().values == expected.values);
  }
};
GABBRO_FOR_EACH_KIND(SparseArithmetic);

// Each entry through change(row, column, value), which returns where it goes.
template <class Change>
Entries changed(const Entries& a, Change change) {
  Entries result{a.rows, a.cols};
  for (auto [where, value] : a.at) {
    const std::pair<Index, Index> to = change(where.first, where.second, value);
    result.at[to] = value;
  }
  return result;
}

TEST_P(SparseArithmetic, TransposesScalesAndPermutes) {
  for (const bool wide : widths()) {
    for (const Entries& a : samples()) {
      SCOPED_TRACE(a);
      const SparseHandle handle = upload(a, {.wide_indices = wide});
      EXPECT_EQ(result_of(gabbro_sparse_transpose, GABBRO_OP_NONE, handle.get()), a);
      for (const gabbro_op op : {GABBRO_OP_TRANSPOSE, GABBRO_OP_ADJOINT}) {
        Entries flipped = changed(a, [&](Index i, Index j, Wide& value) {
          if (op == GABBRO_OP_ADJOINT) value = std::conj(value);
          return std::pair(j, i);
        });
        std::swap(flipped.rows, flipped.cols);
        EXPECT_EQ(result_of(gabbro_sparse_transpose, op, handle.get()), flipped);
      }

      const Wide alpha = kind.round({-2, 3});
      const Dense down = whole_matrix(a.rows, 1);
      const Dense across = whole_matrix(a.cols, 1);
      const StoredMatrix stored_down = place(down, MatrixStorage::strided);
      const StoredMatrix stored_across = place(across);
      const gabbro_vector_view of_rows = stored_down.c_vector();
      const gabbro_vector_view of_cols = stored_across.c_vector();
      EXPECT_EQ(result_of(gabbro_sparse_scale, place(Dense(1, 1, alpha)).c_scalar(), handle.get()),
                changed(a, [&](Index i, Index j, Wide& value) {
                  value *= alpha;
                  return std::pair(i, j);
                }));
      EXPECT_EQ(result_of(gabbro_sparse_scale_rows_cols, handle.get(), &of_rows, &of_cols),
                changed(a, [&](Index i, Index j, Wide& value) {
                  value *= down(i, 0) * across(j, 0);
                  return std::pair(i, j);
                }));

      const std::vector<Index> row_order = shuffled(a.rows);
      const std::vector<Index> col_order = shuffled(a.cols);
      const Vector<int> on_device(queue, std::vector<int>(col_order.begin(), col_order.end()));
      const gabbro_vector_view rows = VectorView(row_order).c_view();
      const gabbro_vector_view cols = on_device.view().c_view();
      for (const int which : {1, 2, 3}) {
        const auto* const by_rows = which != 2 ? &rows : nullptr;
        const auto* const by_cols = which != 1 ? &cols : nullptr;
        const auto back = [&](Index i, Index j, Wide& /*value*/) {
          return std::pair(by_rows != nullptr ? row_order[i] : i, by_cols != nullptr ? col_order[j] : j);
        };
        EXPECT_EQ(changed(result_of(gabbro_sparse_permute, handle.get(), by_rows, by_cols), back), a);
      }

      Dense expected(std::min(a.rows, a.cols), 1);
      const StoredMatrix diagonal = place(Dense(expected.rows, 1, 9), MatrixStorage::strided);
      for (Index i = 0; i < expected.rows; ++i) expected(i, 0) = a.at.contains({i, i}) ? a.at.at({i, i}) : 0;
      detail::check(gabbro_sparse_diagonal(queue.handle(), handle.get(), diagonal.c_vector()));
      EXPECT_EQ(diagonal.download().values, expected.values);
      EXPECT_EQ(download(handle), a);
    }
  }
}

TEST_P(SparseArithmetic, AddsOnTheUnionOfThePatterns) {
  const Wide alpha = kind.round({2, 1});
  const Wide beta = -alpha;
  for (const bool wide : widths()) {
    for (const Entries& a : samples()) {
      const Entries other = random_entries(a.rows, a.cols, std::min<Index>(a.rows * a.cols, 400));
      for (const Entries& b : {other, a, Entries{a.rows, a.cols}}) {
        Entries sum{a.rows, a.cols};
        for (const auto& [where, value] : a.at) sum.at[where] += alpha * value;
        for (const auto& [where, value] : b.at) sum.at[where] += beta * value;
        const SparseHandle left = upload(a, {.wide_indices = wide && b == a});
        EXPECT_EQ(result_of(gabbro_sparse_add, place(Dense(1, 1, alpha)).c_scalar(), left.get(),
                            place(Dense(1, 1, beta)).c_scalar(), upload(b, {.wide_indices = wide}).get()),
                  sum);
      }
    }
  }
}

TEST_P(SparseArithmetic, MultipliesDenseMatricesOfAnyStrides) {
  std::vector<Entries> all = samples();
  all.push_back(entries_of(one_heavy_row(2100)));
  for (const bool wide : widths()) {
    Index turn = 0;
    for (const Entries& a : all) {
      const SparseHandle handle = upload(a, {.wide_indices = wide, .storage = Storage::csr});
      for (const Index width : {0, 1, 3, 8, 19, 131}) {
        if (a.rows * width > 20'000) continue;
        for (const Op op : {Op::none, width % 2 == 0 ? Op::transpose : Op::adjoint}) {
          ++turn;
          const MatrixStorage of_b = width > 128 ? MatrixStorage::by_rows : nth_storage(turn / 2 + turn / 12);
          expect_product(a, handle, op, width, of_b, nth_storage(turn / 3), turn % 3 == 0);
        }
      }
    }
  }
}

TEST_P(SparseArithmetic, MultipliesDenseMatricesInSlicedStorage) {
  const Entries a = entries_of(diagonals("band", 150, 140, {-9, -2, -1, 0, 1, 7}));
  for (const Storage storage : {Storage::sliced, Storage::sliced_deltas, Storage::sliced_diagonals}) {
    const SparseHandle handle = upload(a, {.storage = storage});
    for (const Index width : {2, 7, 35}) {
      expect_product(a, handle, width == 7 ? Op::adjoint : Op::none, width, MatrixStorage::padded,
                     MatrixStorage::by_columns, width != 2);
    }
  }
}

using SparseArithmeticCalls = OnDevice<float>;
using Floats = std::vector<float>;
using Ints = std::vector<int>;

// [1 0 2]
// [0 3 0]
template <class T = float>
SparseMatrix<T> small(const Queue& queue) {
  return SparseMatrix<T>::from_csr(queue, 2, 3, Ints{0, 2, 3}, Ints{0, 2, 1}, std::vector<T>{1, 2, 3});
}

TEST_F(SparseArithmeticCalls, HaveTypedForms) {
  const auto a = small(queue);
  const auto values = [](const auto& matrix) { return matrix.to_host().values; };
  EXPECT_EQ(values(transpose(a)), (Floats{1, 3, 2}));
  EXPECT_EQ(values(add(a, scale(2, a))), (Floats{3, 6, 9}));
  EXPECT_EQ(values(add(2, a, -3, a)), (Floats{-1, -2, -3}));
  EXPECT_EQ(values(scale(a, Floats{2, 3}, Vector<float>(queue, {1, 5, 7}))), (Floats{2, 28, 45}));
  EXPECT_EQ(values(scale_cols(a, Floats{1, 5, 7})), (Floats{1, 14, 15}));
  EXPECT_EQ(values(permute(a, Ints{1, 0}, Ints{2, 0, 1})), (Floats{3, 2, 1}));
  EXPECT_EQ(values(permute_rows(a, Ints{1, 0})), (Floats{3, 1, 2}));
  EXPECT_EQ(values(permute_cols(a, Ints{2, 0, 1})), (Floats{2, 1, 3}));
  EXPECT_EQ(values(multiply(a, adjoint(a))), (Floats{5, 9}));
  EXPECT_EQ(diagonal(a).to_host(), (Floats{1, 3}));
  using Z = std::complex<float>;
  EXPECT_EQ(values(scale_rows(scale(Z(0, 1), small<Z>(queue)), Floats{2, 3})),
            (std::vector<Z>{{0, 2}, {0, 4}, {0, 9}}));

  const Matrix<float> b(queue, 3, 2, 2);
  Matrix<float> c(queue, 2, 2);
  multiply(a, b, c);
  EXPECT_EQ(c.to_host(), Floats(4, 6));
}

TEST_F(SparseArithmeticCalls, StayOnTheDevice) {
  const Queue own = fresh_queue();
  const Triplets pattern = stencil(8);
  const auto a = pattern.assemble(own, Floats(pattern.size(), 1));
  Ints order(a.rows());
  std::iota(order.rbegin(), order.rend(), 0);
  const Vector<int> reverse(own, order);
  const QueueCounters before = own.counters();
  const auto result = permute(add(scale_rows(a, diagonal(a)), transpose(a)), reverse, reverse);
  EXPECT_EQ(result.nnz(), a.nnz());
  const QueueCounters after = own.counters();
  EXPECT_LE(after.uploaded_bytes + after.downloaded_bytes - before.uploaded_bytes - before.downloaded_bytes, 64);
}

TEST_F(SparseArithmeticCalls, RefuseBadArguments) {
  const auto a = small(queue);
  const auto refuses = [](std::initializer_list<std::string> words, const std::function<void()>& body) {
    EXPECT_TRUE(refused(Status::invalid_argument, words, std::cref(body)));
  };
  refuses({"add", "2 x 3", "3 x 2"}, [&] { (void)add(a, transpose(a)); });
  refuses({"multiply", "as many rows"}, [&] { (void)multiply(a, a); });
  refuses({"row_factors has 3", "must have 2"}, [&] { (void)scale_rows(a, Floats(3)); });
  refuses({"col_factors holds int32"}, [&] { (void)scale_cols(a, Ints(3)); });
  refuses({"row_order has 3"}, [&] { (void)permute_rows(a, Ints{0, 1, 2}); });
  refuses({"col_order[1] is 3", "0 to 2"}, [&] { (void)permute_cols(a, Ints{1, 3, 2}); });
  refuses({"col_order[0] and col_order[2] are both 1"}, [&] { (void)permute_cols(a, Ints{1, 0, 1}); });

  Matrix<float> b(queue, 3, 2);
  Matrix<float> c(queue, 2, 3);
  refuses({"B has 2 rows", "3 columns"}, [&] { multiply(a, c, b); });
  refuses({"C is 2 x 3", "2 x 2"}, [&] { multiply(a, b, c); });
  refuses({"B and C overlap"}, [&] { multiply(a, b, b.view().block(1, 0, 2, 2)); });

  SparseHandle result;
  const auto product_with = [&](const gabbro_sparse* other, gabbro_sparse** to) {
    detail::check(gabbro_sparse_multiply_sparse(queue.handle(), a.handle(), other, to));
  };
  refuses({"B is null"}, [&] { product_with(nullptr, result.out()); });
  refuses({"result is null"}, [&] { product_with(a.handle(), nullptr); });
  refuses({"B holds complex float"}, [&] { product_with(small<std::complex<float>>(queue).handle(), result.out()); });
}

}  // namespace
}  // namespace gabbro::test
