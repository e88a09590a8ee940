namespace GABBRO_PRECISION::batched {

constexpr int count = 3;

// Matrices in allocations of their own, with what MAGMA wants to know of them on the device.
struct Many {
  explicit Many(const std::function<Mat(int)>& make) : given{make(0), make(1), make(2)} {}

  operator T**() const { return pointers; }
  [[nodiscard]] Mat get(int k) const { return held[k].get(); }

  std::vector<Mat> given;
  std::vector<Held> held{given.begin(), given.end()};
  Table<T*> pointers{{held[0], held[1], held[2]}};
  Table<int> rows{{given[0].rows, given[1].rows, given[2].rows}};
  Table<int> cols{{given[0].cols, given[1].cols, given[2].cols}};
  Table<int> lds{{held[0].ld, held[1].ld, held[2].ld}};
  int ld = held[0].ld;
};

inline Many random(int rows, int cols, int growth = 0) {
  return Many([=](int k) { return field.random(rows + k * growth, cols + 2 * k * growth); });
}

inline Many like(const Many& other) {
  return Many([&](int k) { return other.given[k]; });
}

struct Pivots {
  static constexpr int room = 40;
  Pivots() { magma_iset_pointer(pointers, values, 1, 0, 0, room, count, queue); }

  operator int**() const { return pointers; }

  void expect_lu(const Many& a) const {
    for (int k = 0; k < count; ++k) EXPECT_NEAR_TO(from_lu(a.get(k), &values.get()[std::size_t{room} * k]), a.given[k]);
  }

  Table<int> values{std::vector<int>(std::size_t{count} * room)};
  Table<int*> pointers{std::vector<int*>(count)};
};

struct Infos : Table<int> {
  Infos() : Table<int>({-9, -9, -9}) {}
  [[nodiscard]] bool clear() const { return get() == std::vector<int>(count); }
};

inline void expect_solved(const Many& a, const Many& b, magma_trans_t trans = MagmaNoTrans, Z scale = 1) {
  for (int k = 0; k < count; ++k) EXPECT_SOLVES(op(trans, a.given[k]), b.get(k), scale * b.given[k]);
}

inline void expect_product(const Many& a, const Many& b, const Many& c) {
  for (int k = 0; k < count; ++k)
    EXPECT_NEAR_TO(c.get(k), alpha * adjoint(a.given[k]) * b.given[k] + beta * c.given[k]);
}

TEST(GABBRO_X(Batched_, ), Products) {
  const Many a = random(5, 7);
  const Many b = random(5, 4);
  for (const auto gemm : {GABBRO_X(magma_, gemm_batched), GABBRO_X(magmablas_, gemm_batched)}) {
    const Many c = random(7, 4);
    gemm(MagmaConjTrans, MagmaNoTrans, 7, 4, 5, t_alpha, a, a.ld, b, b.ld, t_beta, c, c.ld, count, queue);
    expect_product(a, b, c);
  }
  const Many x = random(5, 1);
  const Many y = random(7, 1);
  GABBRO_X(magmablas_, gemv_batched)(MagmaConjTrans, 5, 7, t_alpha, a, a.ld, x, 1, t_beta, y, 1, count, queue);
  expect_product(a, x, y);

  // One matrix for all, and a column or a row for each.
  const Held c(Mat(7, count));
  const Held rows(Mat(count, 7));
  GABBRO_X(magmablas_, gemm_batched_strided)(MagmaConjTrans, MagmaNoTrans, 7, 1, 5, t_alpha, a.held[0], a.ld, 0,
                                             b.held[0], b.ld, b.ld, t_beta, c, c.ld, c.ld, count, queue);
  GABBRO_X(magmablas_, gemv_batched_strided)(MagmaConjTrans, 5, 7, t_alpha, a.held[0], a.ld, 0, b.held[0], 1, b.ld,
                                             t_beta, rows, rows.ld, 1, count, queue);
  EXPECT_NEAR_TO(c.get(), alpha * adjoint(a.given[0]) * corner(b.given[0], 5, count));
  EXPECT_NEAR_TO(rows.get(), op(MagmaTrans, c.get()));

  const Table<T*> pointers{std::vector<T*>(2)};
  T* const first = c;
  GABBRO_X(magma_, set_pointer)(pointers, first, 5, 1, 2, 4, 2, queue);
  EXPECT_EQ(pointers.get(), (std::vector{first + 11, first + 15}));
}

TEST(GABBRO_X(Batched_, ), ProductsOfManySizes) {
  const Many a = random(0, 2, 3);  // 0 x 2, 3 x 8 and 6 x 14
  const Many b = random(0, 1, 3);
  const Many x([&](int k) { return field.random(a.given[k].rows, 1); });
  const Table<int> ones({1, 1, 1});
  for (const int form : {0, 1, 2, 3}) {
    const Many c([&](int k) { return field.random(a.given[k].cols, b.given[k].cols); });
    const Many y([&](int k) { return field.random(1, a.given[k].cols); });
    if (form < 2) {
      (form == 0 ? GABBRO_X(magmablas_, gemm_vbatched) : GABBRO_X(magmablas_, gemm_vbatched_nocheck))(
          MagmaConjTrans, MagmaNoTrans, c.rows, c.cols, b.rows, t_alpha, a, a.lds, b, b.lds, t_beta, c, c.lds, count,
          queue);
      (form == 0 ? GABBRO_X(magmablas_, gemv_vbatched) : GABBRO_X(magmablas_, gemv_vbatched_nocheck))(
          MagmaConjTrans, a.rows, a.cols, t_alpha, a, a.lds, x, ones, t_beta, y, y.lds, count, queue);
    } else {
      (form == 2 ? GABBRO_X(magmablas_, gemm_vbatched_max) : GABBRO_X(magmablas_, gemm_vbatched_max_nocheck))(
          MagmaConjTrans, MagmaNoTrans, c.rows, c.cols, b.rows, t_alpha, a, a.lds, b, b.lds, t_beta, c, c.lds, count,
          14, 13, 6, queue);
      (form == 2 ? GABBRO_X(magmablas_, gemv_vbatched_max) : GABBRO_X(magmablas_, gemv_vbatched_max_nocheck))(
          MagmaConjTrans, a.rows, a.cols, t_alpha, a, a.lds, x, ones, t_beta, y, y.lds, count, 6, 14, queue);
    }
    expect_product(a, b, c);
    for (int k = 0; k < count; ++k) {
      EXPECT_NEAR_TO(y.get(k), op(MagmaTrans, alpha * adjoint(a.given[k]) * x.given[k]) + beta * y.given[k]);
    }
  }
}

// As STRUMPACK updates its fronts: the count precedes the bounds, and an empty matrix has no address.
TEST(GABBRO_X(Batched_, ), ProductsTakeTheCountBeforeTheBounds) {
  const Many a = random(5, 2);
  const Many b = random(5, 1);
  const Many c = random(2, 1);
  const Table<int> rows({2, 0, 2});
  const Table<T*> results{{c.held[0], nullptr, c.held[2]}};
  EXPECT_EQ(complaint([&] {
              GABBRO_X(magmablas_, gemm_vbatched_max_nocheck)(MagmaConjTrans, MagmaNoTrans, rows, c.cols, b.rows,
                                                              t_alpha, a, a.lds, b, b.lds, t_beta, results, c.lds,
                                                              count, 2, 1, 5, queue);
              magma_queue_sync(queue);
            }),
            "");
  for (const int k : {0, 2}) EXPECT_NEAR_TO(c.get(k), alpha * adjoint(a.given[k]) * b.given[k] + beta * c.given[k]);
}

TEST(GABBRO_X(Batched_, ), TriangularSolves) {
  for (const int form : {0, 1, 2, 3}) {
    const Many b = random(4, 2, form == 0 ? 0 : 3);
    const Many a([&](int k) { return triangle(MagmaUpper, field.dominant(b.given[k].rows, b.given[k].rows)); });
    if (form == 0)
      GABBRO_X(magmablas_, trsm_batched)(MagmaLeft, MagmaUpper, MagmaTrans, MagmaNonUnit, 4, 2, t_alpha, a, a.ld, b,
                                         b.ld, count, queue);
    else if (form == 1)
      GABBRO_X(magmablas_, trsm_vbatched)(MagmaLeft, MagmaUpper, MagmaTrans, MagmaNonUnit, b.rows, b.cols, t_alpha, a,
                                          a.lds, b, b.lds, count, queue);
    else
      (form == 2 ? GABBRO_X(magmablas_, trsm_vbatched_max) : GABBRO_X(magmablas_, trsm_vbatched_max_nocheck))(
          MagmaLeft, MagmaUpper, MagmaTrans, MagmaNonUnit, 10, 14, b.rows, b.cols, t_alpha, a, a.lds, b, b.lds, count,
          queue);
    expect_solved(a, b, MagmaTrans, alpha);
  }
}

TEST(GABBRO_X(Batched_, ), Lu) {
  const int n = 9;
  const Pivots pivots;
  const Infos infos;
  const Many a = random(n, n);
  const Many b = random(n, 2);
  const Many inverse = random(n, n);
  EXPECT_EQ(GABBRO_X(magma_, getrf_batched)(n, n, a, a.ld, pivots, infos, count, queue), 0);
  EXPECT_TRUE(infos.clear());
  pivots.expect_lu(a);
  EXPECT_EQ(GABBRO_X(magma_, getrs_batched)(MagmaConjTrans, n, 2, a, a.ld, pivots, b, b.ld, count, queue), 0);
  expect_solved(a, b, MagmaConjTrans);
  EXPECT_EQ(GABBRO_X(magma_, getri_outofplace_batched)(n, a, a.ld, pivots, inverse, inverse.ld, infos, count, queue),
            0);
  for (int k = 0; k < count; ++k) EXPECT_SOLVES(a.given[k], inverse.get(k), identity(n, n));
  const Many x = like(b);
  EXPECT_EQ(GABBRO_X(magma_, gesv_batched)(n, 2, like(a), a.ld, pivots, x, x.ld, infos, count, queue), 0);
  expect_solved(a, x);

  const Many dominant([](int) { return field.dominant(n, n); });
  const Many y = like(b);
  const Many z = like(b);
  EXPECT_EQ(GABBRO_X(magma_, gesv_nopiv_batched)(n, 2, like(dominant), a.ld, y, y.ld, infos, count, queue), 0);
  EXPECT_EQ(GABBRO_X(magma_, getrf_nopiv_batched)(n, n, dominant, a.ld, infos, count, queue), 0);
  EXPECT_EQ(GABBRO_X(magma_, getrs_nopiv_batched)(MagmaTrans, n, 2, dominant, a.ld, z, z.ld, infos, count, queue), 0);
  EXPECT_NEAR_TO(from_lu(dominant.get(1), nullptr), dominant.given[1]);
  expect_solved(dominant, y);
  expect_solved(dominant, z, MagmaTrans);
}

TEST(GABBRO_X(Batched_, ), LuOfManySizes) {
  for (const int form : {0, 1, 2}) {
    const Many a = random(0, 1, 17);
    const Pivots pivots;
    const Infos infos;
    int lwork = -1;
    if (form == 0) {
      EXPECT_EQ(GABBRO_X(magma_, getrf_vbatched)(a.rows, a.cols, a, a.lds, pivots, infos, count, queue), 0);
    } else if (form == 1) {
      EXPECT_EQ(GABBRO_X(magma_, getrf_vbatched_max_nocheck)(a.rows, a.cols, a.rows, 34, 69, 34, 34 * 69, 32, 8, a,
                                                             a.lds, pivots, nullptr, infos, count, queue),
                0);
    } else {
      GABBRO_X(magma_, getrf_vbatched_max_nocheck_work)(nullptr, nullptr, 34, 69, 34, 34 * 69, nullptr, nullptr,
                                                        nullptr, nullptr, nullptr, &lwork, count, queue);
      EXPECT_GT(lwork, 0);
      EXPECT_EQ(GABBRO_X(magma_, getrf_vbatched_max_nocheck_work)(a.rows, a.cols, 34, 69, 34, 34 * 69, a, a.lds, pivots,
                                                                  infos, nullptr, &lwork, count, queue),
                0);
    }
    EXPECT_TRUE(infos.clear());
    pivots.expect_lu(a);
  }
}

TEST(GABBRO_X(Batched_, ), CholeskyAndQr) {
  for (const auto uplo : triangles) {
    const Infos infos;
    const Many a([](int) { return field.definite(9); });
    const Many x = random(9, 2);
    const Many y = random(9, 2);
    EXPECT_EQ(GABBRO_X(magma_, posv_batched)(uplo, 9, 2, like(a), a.ld, x, x.ld, infos, count, queue), 0);
    EXPECT_EQ(GABBRO_X(magma_, potrf_batched)(uplo, 9, a, a.ld, infos, count, queue), 0);
    EXPECT_EQ(GABBRO_X(magma_, potrs_batched)(uplo, 9, 2, a, a.ld, y, y.ld, count, queue), 0);
    expect_solved(a, x);
    expect_solved(a, y);
    const Many varied([](int k) { return field.definite(1 + 5 * k); });
    if (uplo == MagmaLower)
      GABBRO_X(magma_, potrf_vbatched)(uplo, varied.rows, varied, varied.lds, infos, count, queue);
    else
      GABBRO_X(magma_, potrf_vbatched_max_nocheck)(uplo, varied.rows, varied, varied.lds, infos, count, 11, queue);
    for (int k = 0; k < count; ++k) EXPECT_NEAR_TO(from_cholesky(uplo, varied.get(k)), varied.given[k]);
    EXPECT_TRUE(infos.clear());
  }
  const Many a = random(9, 5);
  const Many tau = random(5, 1);
  EXPECT_EQ(GABBRO_X(magma_, geqrf_batched)(9, 5, a, a.ld, tau, Infos(), count, queue), 0);
  for (int k = 0; k < count; ++k)
    EXPECT_NEAR_TO(q_of(a.get(k), tau.get(k)) * triangle(MagmaUpper, a.get(k)), a.given[k]);
}

TEST(GABBRO_X(Batched_, ), ASingularProblemHasNoSolution) {
  const Many a([](int k) { return k == 1 ? Mat(4, 4) : identity(4, 4); });
  const Many b = random(4, 1);
  const Pivots pivots;
  // SUNDIALS keeps its infos in pinned memory.
  int* infos = nullptr;
  ASSERT_EQ(magma_imalloc_pinned(&infos, count), 0);
  EXPECT_EQ(GABBRO_X(magma_, getrf_batched)(4, 4, a, a.ld, pivots, infos, count, queue), 0);
  EXPECT_EQ(GABBRO_X(magma_, getrs_batched)(MagmaNoTrans, 4, 1, a, a.ld, pivots, b, b.ld, count, queue), 0);
  magma_queue_sync(queue);
  EXPECT_EQ(std::vector(infos, infos + count), (std::vector{0, 1, 0}));
  EXPECT_EQ(magma_free_pinned(infos), 0);
  for (const Z value : b.get(1).values) EXPECT_TRUE(std::isnan(value.real()));
  for (const int k : {0, 2}) EXPECT_EQ(b.get(k).values, b.given[k].values);
}

TEST(GABBRO_X(Batched_, ), SaysWhatItRefuses) {
  const Many a = random(2, 2, 1);
  const Many c = random(2, 2, 1);
  const Pivots pivots;
  EXPECT_SAYS("argument 4", EXPECT_EQ(GABBRO_X(magma_, getrf_batched)(2, 2, a, 1, pivots, Infos(), count, queue), -4));
  EXPECT_SAYS("argument 4", EXPECT_EQ(GABBRO_X(magma_, getrf_vbatched)(a.rows, a.cols, a, Table<int>({2, 2, 9}), pivots,
                                                                       Infos(), count, queue),
                                      -4));
  // Only the device sees that the bound is too small.
  EXPECT_SAYS(
      "1 problems were not computed, the first at position 2",
      GABBRO_X(magmablas_, trsm_vbatched_max_nocheck)(MagmaLeft, MagmaLower, MagmaNoTrans, MagmaUnit, 3, 6, c.rows,
                                                      c.cols, t_alpha, a, a.lds, c, c.lds, count, queue),
      magma_queue_sync(queue));
  EXPECT_EQ(complaint([&] {
              GABBRO_X(magma_, getrs_batched)(MagmaNoTrans, 2, 1, nullptr, 2, nullptr, nullptr, 2, 0, queue);
              GABBRO_X(magma_, getrf_vbatched)(nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0, queue);
              GABBRO_X(magmablas_, gemv_vbatched)(MagmaTrans, nullptr, nullptr, t_alpha, nullptr, nullptr, nullptr,
                                                  nullptr, t_beta, nullptr, nullptr, 0, queue);
            }),
            "");
}

}  // namespace GABBRO_PRECISION::batched
