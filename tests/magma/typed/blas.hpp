// Vectors are matrices' rows, so that their increments are not 1.
namespace GABBRO_PRECISION::blas {

inline Mat turned(const Mat& a) { return op(MagmaTrans, a); }

TEST(GABBRO_X(Blas_, ), Level1) {
  const int n = 19;
  Mat x = field.random(1, n);
  x(0, 6) = 9;
  const Mat y = field.random(1, n);
  const Held dx(x);
  const Held dy(y);
  double sum = 0;
  for (const Z value : x.values) sum += std::abs(value.real()) + std::abs(value.imag());
  EXPECT_EQ(GABBRO_X(magma_i, amax)(n, dx, dx.ld, queue), 7);
  EXPECT_EQ(GABBRO_X(magma_i, amax)(0, dx, dx.ld, queue), 0);
  EXPECT_NEAR_TO(GABBRO_RX(magma_, asum)(n, dx, dx.ld, queue), sum);
  EXPECT_NEAR_TO(GABBRO_RX(magma_, nrm2)(n, dx, dx.ld, queue), norm(x));
#if GABBRO_COMPLEX
  EXPECT_NEAR_TO(widened(GABBRO_X(magma_, dotc)(n, dx, dx.ld, dy, dy.ld, queue)), (y * adjoint(x))(0));
  EXPECT_NEAR_TO(widened(GABBRO_X(magma_, dotu)(n, dx, dx.ld, dy, dy.ld, queue)), (y * turned(x))(0));
  GABBRO_XR(magma_, scal)(n, -1, dx, dx.ld, queue);
  GABBRO_XR(magma_, rot)(n, dx, dx.ld, dy, dy.ld, 0, 1, queue);
  EXPECT_NEAR_TO(dy.get(), x);
  GABBRO_X(magma_, swap)(n, dx, dx.ld, dy, dy.ld, queue);
#else
  EXPECT_NEAR_TO(GABBRO_X(magma_, dot)(n, dx, dx.ld, dy, dy.ld, queue), (y * turned(x))(0));
#endif
  GABBRO_X(magma_, swap)(n, dx, dx.ld, dy, dy.ld, queue);
  GABBRO_X(magma_, rot)(n, dy, dy.ld, dx, dx.ld, 0.5, t_alpha, queue);
  EXPECT_NEAR_TO(dy.get(), 0.5 * x + alpha * y);
  EXPECT_NEAR_TO(dx.get(), 0.5 * y + -conj(alpha) * x);

  const Held from(x);
  GABBRO_X(magma_, copy)(n, from, -from.ld, dy, dy.ld, queue);
  GABBRO_X(magma_, scal)(n, t_beta, dy, dy.ld, queue);
  GABBRO_X(magma_, axpy)(n, t_alpha, from, from.ld, dy, dy.ld, queue);
  Mat reversed = x;
  std::ranges::reverse(reversed.values);
  EXPECT_NEAR_TO(dy.get(), alpha * x + beta * reversed);
}

TEST(GABBRO_X(Blas_, ), Products) {
  for (const auto trans : ops) {
    const Mat a = field.random(7, 5);
    const Mat b = field.random(5, 6);
    const Mat c = field.random(7, 6);
    const Held da(op(trans, a));
    const Held db(adjoint(b));
    for (const auto gemm : {GABBRO_X(magma_, gemm), GABBRO_X(magmablas_, gemm)}) {
      const Held dc(c);
      gemm(trans, MagmaConjTrans, 7, 6, 5, t_alpha, da, da.ld, db, db.ld, t_beta, dc, dc.ld, queue);
      EXPECT_NEAR_TO(dc.get(), alpha * a * b + beta * c);
    }
    for (const auto gemv : {GABBRO_X(magma_, gemv), GABBRO_X(magmablas_, gemv)}) {
      const Held dy(turned(corner(c, 7, 1)));
      gemv(trans, op(trans, a).rows, op(trans, a).cols, t_alpha, da, da.ld, Held(b), 1, t_beta, dy, dy.ld, queue);
      EXPECT_NEAR_TO(turned(dy.get()), corner(alpha * a * b + beta * c, 7, 1));
    }
  }
  const Mat x = field.random(7, 1);
  const Mat y = field.random(5, 1);
  const Held da(Mat(7, 5));
#if GABBRO_COMPLEX
  GABBRO_X(magma_, gerc)(7, 5, t_alpha, Held(x), 1, Held(y), 1, da, da.ld, queue);
  GABBRO_X(magma_, geru)(7, 5, t_beta, Held(x), 1, Held(y), 1, da, da.ld, queue);
  EXPECT_NEAR_TO(da.get(), alpha * x * adjoint(y) + beta * x * turned(y));
#else
  GABBRO_X(magma_, ger)(7, 5, t_alpha, Held(x), 1, Held(y), 1, da, da.ld, queue);
  EXPECT_NEAR_TO(da.get(), alpha * x * turned(y));
#endif
}

TEST(GABBRO_X(Blas_, ), SymmetricAndHermitian) {
  for (const auto uplo : triangles) {
    const Mat h = field.hermitian(6);
    const Mat s = h + turned(h) + field.number(0, 1) * identity(6, 6);
    const Mat a = field.random(6, 4);
    const Mat b = field.random(6, 4);
    const Mat x = corner(a, 6, 1);
    const Mat y = corner(b, 6, 1);
    const Mat other = field.random(6, 6);
    const Held dh(overlay(uplo, h, other));
    const Held da(a);
    const Held db(b);
    const auto expect_update = [&](const Mat& before, const Mat& after, const std::function<void(T*, int)>& call) {
      const Held dc(overlay(uplo, before, other));
      call(dc, dc.ld);
      EXPECT_NEAR_TO(dc.get(), overlay(uplo, after, other));
    };
    expect_update(h, h + 2.0 * x * adjoint(x),
                  [&](T* c, int ld) { GABBRO_HE(magma_, r)(uplo, 6, 2, da, 1, c, ld, queue); });
    expect_update(h, h + alpha * x * adjoint(y) + conj(alpha) * y * adjoint(x),
                  [&](T* c, int ld) { GABBRO_HE(magma_, r2)(uplo, 6, t_alpha, da, 1, db, 1, c, ld, queue); });
    expect_update(s, beta * s + alpha * a * turned(a), [&](T* c, int ld) {
      GABBRO_X(magma_, syrk)(uplo, MagmaTrans, 6, 4, t_alpha, Held(turned(a)), 7, t_beta, c, ld, queue);
    });
    expect_update(s, beta * s + alpha * (a * turned(b) + b * turned(a)), [&](T* c, int ld) {
      GABBRO_X(magma_, syr2k)(uplo, MagmaNoTrans, 6, 4, t_alpha, da, da.ld, db, db.ld, t_beta, c, ld, queue);
    });
    expect_update(h, 3.0 * h + 2.0 * a * adjoint(a), [&](T* c, int ld) {
      GABBRO_HE(magma_, rk)(uplo, MagmaConjTrans, 6, 4, 2, Held(adjoint(a)), 7, 3, c, ld, queue);
    });
    expect_update(h, 3.0 * h + alpha * a * adjoint(b) + conj(alpha) * b * adjoint(a), [&](T* c, int ld) {
      GABBRO_HE(magma_, r2k)(uplo, MagmaNoTrans, 6, 4, t_alpha, da, da.ld, db, db.ld, 3, c, ld, queue);
    });

    const Held dy(y);
    GABBRO_HE(magma_, mv)(uplo, 6, t_alpha, dh, dh.ld, da, 1, t_beta, dy, 1, queue);
    EXPECT_NEAR_TO(dy.get(), alpha * h * x + beta * y);
    GABBRO_HE(magma_, mm)(MagmaLeft, uplo, 6, 4, t_alpha, dh, dh.ld, da, da.ld, t_beta, db, db.ld, queue);
    EXPECT_NEAR_TO(db.get(), alpha * h * a + beta * b);
    const Held dc(turned(b));
    GABBRO_X(magma_, symm)(MagmaRight, uplo, 4, 6, t_alpha, Held(overlay(uplo, s, other)), 9, Held(turned(a)), 7,
                           t_beta, dc, dc.ld, queue);
    EXPECT_NEAR_TO(dc.get(), alpha * turned(a) * s + beta * turned(b));
  }
}

TEST(GABBRO_X(Blas_, ), Triangular) {
  for (const auto trans : ops) {
    const auto uplo = trans == MagmaTrans ? MagmaUpper : MagmaLower;
    const auto diag = trans == MagmaNoTrans ? MagmaUnit : MagmaNonUnit;
    const Mat a = field.dominant(6, 6);
    const Mat t = op(trans, triangle(uplo, a, diag));
    const Mat b = field.random(4, 6);
    const Held da(a);
    const Held dx(corner(b, 1, 6));
    GABBRO_X(magma_, trmv)(uplo, trans, diag, 6, da, da.ld, dx, dx.ld, queue);
    EXPECT_NEAR_TO(turned(dx.get()), t * turned(corner(b, 1, 6)));
    GABBRO_X(magma_, trsv)(uplo, trans, diag, 6, da, da.ld, dx, dx.ld, queue);
    EXPECT_NEAR_TO(dx.get(), corner(b, 1, 6));
    const Held db(b);
    GABBRO_X(magma_, trmm)(MagmaRight, uplo, trans, diag, 4, 6, t_alpha, da, da.ld, db, db.ld, queue);
    EXPECT_NEAR_TO(db.get(), alpha * b * t);
    for (const auto trsm : {GABBRO_X(magma_, trsm), GABBRO_X(magmablas_, trsm)}) {
      const Held dy(turned(b));
      trsm(MagmaLeft, uplo, trans, diag, 6, 4, t_alpha, da, da.ld, dy, dy.ld, queue);
      EXPECT_SOLVES(t, dy.get(), alpha * turned(b));
    }
  }
}

TEST(GABBRO_X(Blas_, ), SaysWhatItRefuses) {
  const Mat c = field.random(4, 4);
  const Held da(c);
  const Held dc(c);
  EXPECT_SAYS("leading dimension 3",
              GABBRO_X(magma_, gemm)(MagmaNoTrans, MagmaNoTrans, 4, 4, 4, t_alpha, da, 3, da, 7, t_beta, dc, 7, queue));
  EXPECT_SAYS("uplo is 123", GABBRO_X(magma_, trsv)(MagmaFull, MagmaNoTrans, MagmaUnit, 4, da, 7, dc, 1, queue));
  EXPECT_SAYS("null", EXPECT_TRUE(std::isnan(GABBRO_RX(magma_, nrm2)(4, nullptr, 1, queue))));
  EXPECT_NEAR_TO(dc.get(), c);
}

}  // namespace GABBRO_PRECISION::blas
