namespace GABBRO_PRECISION::factorizations {

constexpr int n = 37;

template <class Function>
struct Form {
  Function* call;
  Place place;
};

// A routine's forms: that for the host, and then those for the device.
template <class Function, class... Others>
std::vector<Form<Function>> forms(Function* on_host, Others... on_device) {
  return {{on_host, Place::host}, {on_device, Place::device}...};
}

TEST(GABBRO_X(Dense_, ), Lu) {
  int pivots[n];
  int info = -1;
  for (const auto& [getrf, place] :
       forms(GABBRO_X(magma_, getrf), GABBRO_X(magma_, getrf_gpu), GABBRO_X(magma_, getrf_native))) {
    const Mat a = field.random(n, 9);
    const Held lu(a, place);
    EXPECT_EQ(getrf(n, 9, lu, lu.ld, pivots, &info), 0);
    EXPECT_EQ(info, 0);
    EXPECT_NEAR_TO(from_lu(lu.get(), pivots), a);
  }
  const Mat a = field.random(n, n);
  const Mat b = field.random(n, 2);
  for (const auto& [gesv, place] : forms(GABBRO_X(magma_, gesv), GABBRO_X(magma_, gesv_gpu))) {
    const Held lu(a, place);
    const Held x(b, place);
    EXPECT_EQ(gesv(n, 2, lu, lu.ld, pivots, x, x.ld, &info), 0);
    EXPECT_SOLVES(a, x.get(), b);
    if (place == Place::host) continue;
    for (const auto trans : ops) {
      const Held y(b);
      EXPECT_EQ(GABBRO_X(magma_, getrs_gpu)(trans, n, 2, lu, lu.ld, pivots, y, y.ld, &info), 0);
      EXPECT_SOLVES(op(trans, a), y.get(), b);
    }
    EXPECT_EQ(GABBRO_X(magma_, getri_gpu)(n, lu, lu.ld, pivots, nullptr, n * GABBRO_X(magma_get_, getri_nb)(n), &info),
              0);
    EXPECT_SOLVES(a, lu.get(), identity(n, n));
  }
}

TEST(GABBRO_X(Dense_, ), LuWithoutPivoting) {
  int info = -1;
  for (const auto& [getrf, place] : forms(GABBRO_X(magma_, getrf_nopiv), GABBRO_X(magma_, getrf_nopiv_gpu))) {
    const Mat a = place == Place::host ? field.dominant(n, 50) : field.dominant(80, 70);
    const Held lu(a, place);
    EXPECT_EQ(getrf(a.rows, a.cols, lu, lu.ld, &info), 0);
    EXPECT_NEAR_TO(from_lu(lu.get(), nullptr), a);
  }
  const Mat a = field.dominant(n, n);
  const Mat b = field.random(n, 2);
  const Held lu(a);
  const Held x(b);
  EXPECT_EQ(GABBRO_X(magma_, gesv_nopiv_gpu)(n, 2, lu, lu.ld, x, x.ld, &info), 0);
  EXPECT_SOLVES(a, x.get(), b);
  for (const auto trans : ops) {
    const Held y(b);
    EXPECT_EQ(GABBRO_X(magma_, getrs_nopiv_gpu)(trans, n, 2, lu, lu.ld, y, y.ld, &info), 0);
    EXPECT_SOLVES(op(trans, a), y.get(), b);
  }
}

TEST(GABBRO_X(Dense_, ), Cholesky) {
  const Mat a = field.definite(n);
  const Mat b = field.random(n, 2);
  const Mat other = field.random(n, n);
  int info = -1;
  for (const auto uplo : triangles) {
    for (const auto& [potrf, place] :
         forms(GABBRO_X(magma_, potrf), GABBRO_X(magma_, potrf_gpu), GABBRO_X(magma_, potrf_native))) {
      const Held factor(overlay(uplo, a, other), place);
      EXPECT_EQ(potrf(uplo, n, factor, factor.ld, &info), 0);
      EXPECT_NEAR_TO(from_cholesky(uplo, factor.get()), a);
      EXPECT_EQ(overlay(uplo, other, factor.get()).values, other.values);
    }
    for (const auto& [posv, place] : forms(GABBRO_X(magma_, posv), GABBRO_X(magma_, posv_gpu))) {
      const Held factor(overlay(uplo, a, other), place);
      const Held x(b, place);
      EXPECT_EQ(posv(uplo, n, 2, factor, factor.ld, x, x.ld, &info), 0);
      EXPECT_SOLVES(a, x.get(), b);
      const Held y(b);
      EXPECT_EQ(GABBRO_X(magma_, potrs_gpu)(uplo, n, 2, Held(factor.get()), factor.ld, y, y.ld, &info), 0);
      EXPECT_SOLVES(a, y.get(), b);
      EXPECT_EQ((place == Place::host ? GABBRO_X(magma_, potri) : GABBRO_X(magma_, potri_gpu))(uplo, n, factor,
                                                                                               factor.ld, &info),
                0);
      EXPECT_SOLVES(a, overlay(uplo, factor.get(), adjoint(factor.get())), identity(n, n));
      EXPECT_EQ(overlay(uplo, other, factor.get()).values, other.values);
    }
  }
}

TEST(GABBRO_X(Dense_, ), BunchKaufmanInLapacksFormat) {
  // Between its 15 odd positions and the rest it has full rank, and among them it is zero: so 15 eigenvalues are
  // negative if the rest is definite. That is small, which forces blocks and exchanges.
  Mat a = field.hermitian(n);
  const Mat rest = 1.0 / 1024 * field.definite(n);
  const auto is_odd = [](int k) { return k % 2 == 1 && k < 30; };
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) {
      if (is_odd(i) == is_odd(j)) a(i, j) = is_odd(i) ? 0 : rest(i, j);
    }
  }
  const Mat b = field.random(n, 2);
  const Mat other = field.random(n, n);
  int pivots[n];
  int info = -1;
  for (const auto uplo : triangles) {
    for (const auto& [hetrf, place] : forms(GABBRO_HE(magma_, trf), GABBRO_HE(magma_, trf_gpu))) {
      const Held factors(overlay(uplo, a, other), place);
      EXPECT_EQ(hetrf(uplo, n, factors, factors.ld, pivots, &info), 0);
      EXPECT_LT(std::ranges::min(pivots), 0);
      EXPECT_NEAR_TO(from_bunch_kaufman(uplo, factors.get(), pivots), a);
      EXPECT_EQ(overlay(uplo, other, factors.get()).values, other.values);
      if (place == Place::host) continue;
      const Held x(b);
      EXPECT_EQ(GABBRO_HE(magma_, trs_gpu)(uplo, n, 2, factors, factors.ld, pivots, x, x.ld, &info, queue), 0);
      EXPECT_SOLVES(a, x.get(), b);
      const Table<int> counts({-1, -1, -1});
#if GABBRO_COMPLEX
      const auto inertia = GABBRO_X(magmablas_, heinertia);
#else
      const auto inertia = GABBRO_X(magmablas_, siinertia);
#endif
      EXPECT_EQ(inertia(uplo, n, factors, factors.ld, Table<int>({pivots, pivots + n}), counts, queue), 0);
      EXPECT_EQ(counts.get(), (std::vector{22, n - 22, 0}));
    }
    const Held factors(overlay(uplo, a, other), Place::host);
    const Held x(b, Place::host);
    EXPECT_EQ(GABBRO_HE(magma_, sv)(uplo, n, 2, factors, factors.ld, pivots, x, x.ld, &info), 0);
    EXPECT_SOLVES(a, x.get(), b);
    EXPECT_NEAR_TO(from_bunch_kaufman(uplo, factors.get(), pivots), a);
  }
}

TEST(GABBRO_X(Dense_, ), LdlWithoutPivoting) {
  const int order = 70;
  const Mat b = field.random(order, 2);
  const Mat other = field.random(order, order);
  int info = -1;
  for (const auto uplo : triangles) {
    for (const auto mirror : {MagmaConjTrans, MagmaTrans}) {
      Mat a = field.dominant(order, order);
      a = a + op(mirror, a);
      for (int k = 0; k < order; k += 7) a(k, k) = -a(k, k);
      const bool hermitian = mirror == MagmaConjTrans;
      for (const auto& [hetrf, place] : forms(
               GABBRO_HE(magma_, trf_nopiv),
               std::array{GABBRO_X(magma_, sytrf_nopiv_gpu), GABBRO_HE(magma_, trf_nopiv_gpu)}.at(hermitian ? 1 : 0))) {
        if (!hermitian && place == Place::host) continue;
        const Held factors(overlay(uplo, a, other), place);
        EXPECT_EQ(hetrf(uplo, order, factors, factors.ld, &info), 0);
        const Mat l = op(uplo == MagmaLower ? MagmaNoTrans : mirror, triangle(uplo, factors.get(), MagmaUnit));
        EXPECT_NEAR_TO(l * diagonal_matrix(diagonal_of(factors.get())) * op(mirror, l), a);
        EXPECT_EQ(overlay(uplo, other, factors.get()).values, other.values);
      }
      const Held factors(overlay(uplo, a, other));
      const Held x(b);
      const Held y(b);
      EXPECT_EQ((std::array{GABBRO_X(magma_, sysv_nopiv_gpu), GABBRO_HE(magma_, sv_nopiv_gpu)}.at(hermitian ? 1 : 0))(
                    uplo, order, 2, factors, factors.ld, x, x.ld, &info),
                0);
      EXPECT_EQ((std::array{GABBRO_X(magma_, sytrs_nopiv_gpu), GABBRO_HE(magma_, trs_nopiv_gpu)}.at(hermitian ? 1 : 0))(
                    uplo, order, 2, factors, factors.ld, y, y.ld, &info),
                0);
      EXPECT_SOLVES(a, x.get(), b);
      EXPECT_SOLVES(a, y.get(), b);
      const Table<int> counts({-1, -1, -1});
      EXPECT_EQ(GABBRO_X(magmablas_, diinertia)(order, factors, factors.ld, counts, queue), 0);
      EXPECT_EQ(counts.get(), (std::vector{60, 10, 0}));
    }
  }
}

TEST(GABBRO_X(Dense_, ), InfoNamesAZeroPivot) {
  Mat a = identity(n, n);
  a(34, 34) = 0;
  const int ld = n + 3;
  const Mat b = field.random(n, 1);
  const Held x(b);
  int pivots[n];
  int info = 0;
  EXPECT_EQ(GABBRO_X(magma_, gesv_gpu)(n, 1, Held(a), ld, pivots, x, ld, &info), 35);
  EXPECT_EQ(info, 35);
  EXPECT_EQ(GABBRO_X(magma_, getri_gpu)(n, Held(a), ld, pivots, nullptr, 0, &info), 35);
  EXPECT_EQ(GABBRO_X(magma_, gesv_nopiv_gpu)(n, 1, Held(a), ld, x, ld, &info), 35);
  EXPECT_EQ(GABBRO_X(magma_, posv_gpu)(MagmaUpper, n, 1, Held(a), ld, x, ld, &info), 35);
  EXPECT_EQ(GABBRO_X(magma_, potri_gpu)(MagmaUpper, n, Held(a), ld, &info), 35);
  EXPECT_EQ(GABBRO_HE(magma_, trf_gpu)(MagmaUpper, n, Held(a), ld, pivots, &info), 35);
  EXPECT_EQ(GABBRO_HE(magma_, sv_nopiv_gpu)(MagmaLower, n, 1, Held(a), ld, x, ld, &info), 35);
  EXPECT_EQ(GABBRO_X(magma_, gels_gpu)(MagmaNoTrans, n, n, 1, Held(a), ld, x, ld, nullptr, 0, &info), 35);
  EXPECT_EQ(x.get().values, b.values);
}

TEST(GABBRO_X(Dense_, ), InfoNamesABadArgument) {
  const Held a(identity(3, 3));
  const Held b(Mat(3, 1));
  int pivots[] = {1, 2, 4};
  int info = 0;
  EXPECT_SAYS("argument 1", EXPECT_EQ(GABBRO_X(magma_, getrf_gpu)(-1, 3, a, a.ld, pivots, &info), -1));
  EXPECT_SAYS("argument 7", EXPECT_EQ(GABBRO_X(magma_, gesv_gpu)(3, 1, a, a.ld, pivots, b, 2, &info), -7));
  EXPECT_EQ(info, -7);
  EXPECT_SAYS("argument 6",
              EXPECT_EQ(GABBRO_X(magma_, getrs_gpu)(MagmaTrans, 3, 1, a, a.ld, pivots, b, b.ld, &info), -6));
  EXPECT_SAYS("argument 6",
              EXPECT_EQ(GABBRO_HE(magma_, trs_gpu)(MagmaLower, 3, 1, a, a.ld, pivots, b, b.ld, &info, queue), -6));
  EXPECT_SAYS("argument 1", EXPECT_EQ(GABBRO_X(magma_, potrf_gpu)(MagmaFull, 3, a, a.ld, &info), -1));
}

TEST(GABBRO_X(Dense_, ), TakesEmptyMatricesAndGivesBlockSizes) {
  int info = -1;
  EXPECT_EQ(GABBRO_X(magma_, gesv)(0, 0, nullptr, 1, nullptr, nullptr, 1, &info), 0);
  EXPECT_EQ(GABBRO_X(magma_, getrf_nopiv)(0, 3, nullptr, 1, &info), 0);
  EXPECT_EQ(GABBRO_X(magma_, posv)(MagmaLower, 0, 1, nullptr, 1, nullptr, 1, &info), 0);
  EXPECT_EQ(GABBRO_HE(magma_, sv)(MagmaUpper, 0, 1, nullptr, 1, nullptr, nullptr, 1, &info), 0);
  EXPECT_EQ(GABBRO_HE(magma_, trf_nopiv)(MagmaUpper, 0, nullptr, 1, &info), 0);
  for (const auto size : {GABBRO_X(magma_get_, potrf_nb), GABBRO_X(magma_get_, gehrd_nb), GABBRO_HE(magma_get_, trf_nb),
                          GABBRO_HE(magma_get_, trd_nb)})
    EXPECT_GT(size(n), 0);
  for (const auto size : {GABBRO_X(magma_get_, getrf_nb), GABBRO_X(magma_get_, geqrf_nb),
                          GABBRO_X(magma_get_, gebrd_nb), GABBRO_X(magma_get_, gesvd_nb)})
    EXPECT_GT(size(n, n), 0);
}

}  // namespace GABBRO_PRECISION::factorizations
