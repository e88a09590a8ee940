namespace GABBRO_PRECISION::orthogonal {

#undef IF_COMPLEX
#if GABBRO_COMPLEX
#define IF_COMPLEX(...) __VA_ARGS__,
#else
#define IF_COMPLEX(...)
#endif

inline Held on_host(int rows, int cols = 1) { return Held(Mat(rows, cols), Place::host); }

TEST(GABBRO_X(Dense_, ), Qr) {
  const int m = 20;
  const int n = 9;
  const Mat a = field.random(m, n);
  const Held tau = on_host(n);
  T work[1];
  int info = -1;
  const Held host(a, Place::host);
  EXPECT_EQ(GABBRO_X(magma_, geqrf)(m, n, host, host.ld, tau, work, -1, &info), 0);
  EXPECT_GE(widened(work[0]).real(), n);
  EXPECT_EQ(host.get().values, a.values);
  EXPECT_EQ(GABBRO_X(magma_, geqrf)(m, n, host, host.ld, tau, work, 1, &info), 0);
  const Mat factors = host.get();
  const Mat q = q_of(factors, tau.get());
  EXPECT_NEAR_TO(q * triangle(MagmaUpper, factors), a);

  const Held second(a);
  const Held device(a);
  EXPECT_EQ(GABBRO_X(magma_, geqrf2_gpu)(m, n, second, second.ld, tau, &info), 0);
  EXPECT_EQ(GABBRO_X(magma_, geqrf_gpu)(m, n, device, device.ld, tau, nullptr, &info), 0);
  EXPECT_NEAR_TO(second.get(), factors);
  EXPECT_NEAR_TO(device.get(), factors);

  const Mat b = field.random(m, 2);
  const Held left(b);
  const Held right(adjoint(b), Place::host);
  const Held x(b);
  EXPECT_EQ(GABBRO_UN(magma_, mqr_gpu)(MagmaLeft, MagmaConjTrans, m, 2, n, device, device.ld, tau, left, left.ld, work,
                                       1, nullptr, 32, &info),
            0);
  EXPECT_EQ(
      GABBRO_UN(magma_, mqr)(MagmaRight, MagmaNoTrans, 2, m, n, host, host.ld, tau, right, right.ld, work, 1, &info),
      0);
  EXPECT_EQ(GABBRO_X(magma_, geqrs_gpu)(m, n, 2, device, device.ld, tau, nullptr, x, x.ld, work, 1, &info), 0);
  EXPECT_NEAR_TO(left.get(), adjoint(q) * b);
  EXPECT_NEAR_TO(right.get(), adjoint(b) * q);
  EXPECT_SOLVES(adjoint(a) * a, corner(x.get(), n, 2), adjoint(a) * b);

  const Held square(factors * identity(n, m), Place::host);
  EXPECT_EQ(GABBRO_UN(magma_, gqr)(m, n, n, host, host.ld, tau, nullptr, 32, &info), 0);
  EXPECT_EQ(GABBRO_UN(magma_, gqr_gpu)(m, n, n, device, device.ld, tau, nullptr, 32, &info), 0);
  EXPECT_EQ(GABBRO_UN(magma_, gqr2)(m, m, n, square, square.ld, tau, &info), 0);
  EXPECT_NEAR_TO(host.get(), corner(q, m, n));
  EXPECT_NEAR_TO(device.get(), corner(q, m, n));
  EXPECT_NEAR_TO(square.get(), q);
}

TEST(GABBRO_X(Dense_, ), LeastSquaresOfEveryShape) {
  T work[1];
  int info = -1;
  for (const auto trans : {MagmaNoTrans, MagmaConjTrans}) {
    for (const Place place : {Place::host, Place::device}) {
      const auto gels = place == Place::host ? GABBRO_X(magma_, gels) : GABBRO_X(magma_, gels_gpu);
      const Mat tall = field.random(15, 6);
      const Mat b = field.random(15, 2);
      const Mat stored = op(trans, tall);
      const Held x(b, place);
      EXPECT_EQ(gels(trans, stored.rows, stored.cols, 2, Held(stored, place), stored.rows + 3, x, x.ld, work, 1, &info),
                0);
      EXPECT_SOLVES(adjoint(tall) * tall, corner(x.get(), 6, 2), adjoint(tall) * b);

      // The shortest solution lies in the range of the adjoint.
      const Mat shortest = tall * field.random(6, 2);
      Mat sides = identity(15, 6) * adjoint(tall) * shortest;
      sides(14, 1) = 99;  // Beyond the right-hand sides.
      const Held y(sides, place);
      EXPECT_EQ(gels(trans, stored.cols, stored.rows, 2, Held(adjoint(stored), place), stored.cols + 3, y, y.ld, work,
                     1, &info),
                0);
      EXPECT_NEAR_TO(y.get(), shortest);
    }
  }
}

TEST(GABBRO_X(Dense_, ), HermitianEigenvalues) {
  const int n = 14;
  const Mat a = field.hermitian(n);
  T work[1];
  [[maybe_unused]] R rwork[1];
  int iwork[] = {0};
  int info = -1;
  EXPECT_EQ(GABBRO_HE(magma_, evd)(MagmaVec, MagmaLower, n, nullptr, n, nullptr, work, -1, IF_COMPLEX(rwork, -1) iwork,
                                   -1, &info),
            0);
  EXPECT_GE(iwork[0], 1);
  for (const auto uplo : triangles) {
    const Mat given = overlay(uplo, a, field.random(n, n));
    const Held vectors(given, uplo == MagmaLower ? Place::host : Place::device);
    const Buffer<R> w(Mat(n, 1), Place::host);
    const Buffer<R> alone(Mat(n, 1), Place::host);
    if (uplo == MagmaLower)
      GABBRO_HE(magma_, evd)(MagmaVec, uplo, n, vectors, vectors.ld, w, work, 1, IF_COMPLEX(rwork, 1) iwork, 1, &info);
    else
      GABBRO_HE(magma_, evd_gpu)(MagmaVec, uplo, n, vectors, vectors.ld, w, nullptr, n, work, 1,
                                 IF_COMPLEX(rwork, 1) iwork, 1, &info);
    EXPECT_EQ(info, 0);
    EXPECT_NEAR_TO(vectors.get() * diagonal_matrix(w.get()) * adjoint(vectors.get()), a);
    EXPECT_TRUE(std::is_sorted(static_cast<R*>(w), static_cast<R*>(w) + n));
    GABBRO_HE(magma_, evd)(MagmaNoVec, uplo, n, Held(given, Place::host), n + 3, alone, work, 1,
                           IF_COMPLEX(rwork, 1) iwork, 1, &info);
    EXPECT_NEAR_TO(alone.get(), w.get());
  }
  const Buffer<R> w(Mat(n, 1), Place::host);
  EXPECT_GT(GABBRO_HE(magma_, evd)(MagmaNoVec, MagmaLower, n, Held(std::nan("") * a, Place::host), n + 3, w, work, 1,
                                   IF_COMPLEX(rwork, 1) iwork, 1, &info),
            0);
}

TEST(GABBRO_X(Dense_, ), SingularValues) {
  T work[1];
  int info = -1;
  for (const auto& [m, n] : {std::pair{11, 6}, std::pair{6, 11}}) {
    const Mat a = field.random(m, n);
    const Buffer<R> s(Mat(6, 1), Place::host);
    for (const auto job : {MagmaAllVec, MagmaSomeVec, MagmaOverwriteVec}) {
      const Held given(a, Place::host);
      const Held u = on_host(m, job == MagmaAllVec ? m : 6);
      const Held vt = on_host(job == MagmaAllVec ? n : 6, n);
      if (job == MagmaOverwriteVec)
        GABBRO_X(magma_, gesdd)(job, m, n, given, given.ld, s, u, u.ld, vt, vt.ld, work, 1, IF_COMPLEX(nullptr) nullptr,
                                &info);
      else
        GABBRO_X(magma_, gesvd)(job, job, m, n, given, given.ld, s, u, u.ld, vt, vt.ld, work, 1,
                                IF_COMPLEX(nullptr) & info);
      EXPECT_EQ(info, 0);
      const Mat left = job == MagmaOverwriteVec && m > n ? given.get() : u.get();
      const Mat right = job == MagmaOverwriteVec && m < n ? given.get() : vt.get();
      EXPECT_NEAR_TO(corner(left, m, 6) * diagonal_matrix(s.get()) * corner(right, 6, n), a);
      EXPECT_NEAR_TO(adjoint(left) * left, identity(left.cols, left.cols));
      EXPECT_NEAR_TO(right * adjoint(right), identity(right.rows, right.rows));
    }
    const Mat values = s.get();
    GABBRO_X(magma_, gesvd)(MagmaNoVec, MagmaNoVec, m, n, Held(a, Place::host), m + 3, s, nullptr, 1, nullptr, 1, work,
                            1, IF_COMPLEX(nullptr) & info);
    EXPECT_NEAR_TO(s.get(), values);
  }
}

TEST(GABBRO_X(Dense_, ), Eigenvalues) {
  const int n = 12;
  const Mat a = field.random(n, n);
  const Held w = on_host(n);
  const Held vl = on_host(n, n);
  const Held vr = on_host(n, n);
  T work[1];
  int info = -1;
#if GABBRO_COMPLEX
  GABBRO_X(magma_, geev)(MagmaVec, MagmaVec, n, Held(a, Place::host), n + 3, w, vl, vl.ld, vr, vr.ld, work, 1, nullptr,
                         &info);
  const Mat values = w.get();
  const Mat unpacking = identity(n, n);
#else
  const Held wi = on_host(n);
  GABBRO_X(magma_, geev)(MagmaVec, MagmaVec, n, Held(a, Place::host), n + 3, w, wi, vl, vl.ld, vr, vr.ld, work, 1,
                         &info);
  const Mat values = w.get() + Z(0, 1) * wi.get();
  Mat unpacking = identity(n, n);
  int pairs = 0;
  for (int j = 0; j < n; ++j) {
    if (values(j).imag() == 0) continue;
    ASSERT_GT(values(j).imag(), 0);
    ASSERT_EQ(values(j + 1), conj(values(j)));
    unpacking(j, j + 1) = 1;
    unpacking(j + 1, j) = Z(0, 1);
    unpacking(j + 1, j + 1) = Z(0, -1);
    ++j;
    ++pairs;
  }
  EXPECT_GT(pairs, 0);
#endif
  EXPECT_EQ(info, 0);
  const Mat right = vr.get() * unpacking;
  const Mat left = adjoint(vl.get() * unpacking);
  EXPECT_NEAR_TO(a * right, right * diagonal_matrix(values));
  EXPECT_NEAR_TO(left * a, diagonal_matrix(values) * left);
  EXPECT_NEAR_TO(diagonal_of(adjoint(right) * right), diagonal_of(identity(n, n)));
  EXPECT_NEAR_TO(diagonal_of(left * adjoint(left)), diagonal_of(identity(n, n)));
}

}  // namespace GABBRO_PRECISION::orthogonal
