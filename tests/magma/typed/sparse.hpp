namespace GABBRO_PRECISION::sparse {
using Options = GABBRO_X(magma_, opts);

constexpr int n = 30;
constexpr R tolerance = field.single ? 1e-4 : 1e-10;

struct Owned : GABBRO_X(magma_, _matrix) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  Owned() : GABBRO_X(magma_, _matrix) {}
  {
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { EXPECT_EQ(GABBRO_X(magma_, mfree)(this, queue), 0); }

  [[nodiscard]] Mat get() const {
    const Held copy(Mat(num_rows * num_cols, 1), Place::host);
    Mat values(num_rows, num_cols);
    EXPECT_EQ(GABBRO_X(magma_, vcopy)(*this, &values.rows, &values.cols, copy, queue), 0);
    values.values = copy.get().values;
    return values;
  }
};

// A band with gaps, which ILU(0) does not solve outright.
struct System {
  explicit System(bool hermitian) {
    for (int i = 0; i < n; ++i) {
      for (const int j : {i - 5, i - 1, i, i + 1, i + 5}) {
        if (j < 0 || j >= n) continue;
        dense(i, j) = i == j ? 5 + i % 3 : field.number(j > i && !hermitian ? -0.5 : -1, j > i ? 0.25 : -0.25);
        col.push_back(j);
        val.push_back(scalar<T>(dense(i, j)));
      }
      row.push_back(static_cast<int>(col.size()));
    }
    EXPECT_EQ(GABBRO_X(magma_, csrset)(n, n, row.data(), col.data(), val.data(), &host, queue), 0);
    EXPECT_EQ(GABBRO_X(magma_, mtransfer)(host, &a, Magma_CPU, Magma_DEV, queue), 0);
    EXPECT_EQ(GABBRO_X(magma_, vset_dev)(n, 1, sides, &b, queue), 0);
  }

  int solve(Options& options) {
    EXPECT_EQ(GABBRO_X(magma_, vinit)(&x, Magma_DEV, n, 1, T{}, queue), 0);
    EXPECT_EQ(GABBRO_X(magma_, solverinfo_init)(&options.solver_par, &options.precond_par, queue), 0);
    int code = GABBRO_X(magma_, _precondsetup)(a, b, &options.solver_par, &options.precond_par, queue);
    if (code == 0) code = GABBRO_X(magma_, _solver)(a, b, &x, &options, queue);
    EXPECT_EQ(GABBRO_X(magma_, solverinfo_free)(&options.solver_par, &options.precond_par, queue), 0);
    return code;
  }

  [[nodiscard]] double residual() const { return norm(dense * x.get() + -1.0 * rhs) / norm(rhs); }

  Mat dense{n, n};
  Mat rhs = field.random(n, 1);
  Held sides{rhs};
  std::vector<int> row{0};
  std::vector<int> col;
  std::vector<T> val;
  Owned host;
  Owned a;
  Owned b;
  Owned x;
};

inline Options choose(magma_solver_type solver, magma_solver_type precond, int filling = 0) {
  Options options;
  std::memset(&options, filling, sizeof options);
  options.solver_par.solver = solver;
  options.solver_par.rtol = tolerance;
  options.precond_par.solver = precond;
  return options;
}

TEST(GABBRO_X(Sparse_, ), MultipliesInEveryFormatAndPlace) {
  System system(false);
  const Mat expected = alpha * system.dense * system.rhs;
  for (const auto format : {Magma_CSR, Magma_CUCSR, Magma_ELL, Magma_SELLP}) {
    for (const auto place : {Magma_CPU, Magma_DEV}) {
      Owned converted;
      Owned moved;
      Owned y;
      converted.blocksize = 8;
      ASSERT_EQ(GABBRO_X(magma_, mconvert)(system.host, &converted, Magma_CSR, format, queue), 0);
      ASSERT_EQ(GABBRO_X(magma_, mtransfer)(converted, &moved, Magma_CPU, place, queue), 0);
      ASSERT_EQ(GABBRO_X(magma_, vinit)(&y, place, n, 1, scalar<T>(1), queue), 0);
      const Mat ones = y.get();
      for (const double repeats : {1, 2}) {
        EXPECT_EQ(GABBRO_X(magma_, _spmv)(t_alpha, moved, system.b, scalar<T>(1), y, queue), 0);
        EXPECT_NEAR_TO(y.get(), repeats * expected + ones);
      }
      ASSERT_EQ(GABBRO_X(magma_, mconvert)(moved, &moved, format, Magma_CSR, queue), 0);
      EXPECT_EQ(moved.nnz, system.row[n]);
    }
  }
  Owned refused;
  EXPECT_SAYS("does not cover",
              EXPECT_EQ(GABBRO_X(magma_, mconvert)(system.host, &refused, Magma_CSR, Magma_CSR5, queue),
                        MAGMA_ERR_NOT_SUPPORTED));
}

TEST(GABBRO_X(Sparse_, ), ProductsSeeChangedValues) {
  System system(false);
  ASSERT_EQ(GABBRO_X(magma_, vinit)(&system.x, Magma_DEV, n, 1, T{}, queue), 0);
  for (const double scale : {1, 2}) {
    EXPECT_EQ(GABBRO_X(magma_, _spmv)(scalar<T>(1), system.a, system.b, T{}, system.x, queue), 0);
    EXPECT_NEAR_TO(system.x.get(), scale * system.dense * system.rhs);
    GABBRO_X(magma_, scal)(system.a.nnz, scalar<T>(2), system.a.dval, 1, queue);
  }
}

TEST(GABBRO_X(Sparse_, ), ProductsSeeChangedIndices) {
  System system(false);
  ASSERT_EQ(GABBRO_X(magma_, vinit)(&system.x, Magma_DEV, n, 1, T{}, queue), 0);
  const auto expect_product = [&] {
    magma_index_setvector(n + 1, system.row.data(), 1, system.a.drow, 1, queue);
    magma_index_setvector(system.a.nnz, system.col.data(), 1, system.a.dcol, 1, queue);
    EXPECT_EQ(GABBRO_X(magma_, _spmv)(scalar<T>(1), system.a, system.b, T{}, system.x, queue), 0);
    EXPECT_NEAR_TO(system.x.get(), system.dense * system.rhs);
  };
  expect_product();
  // The last entry of row 0 moves one column to the left, and then into row 1.
  system.col[2] = 4;
  std::swap(system.dense(0, 5), system.dense(0, 4));
  expect_product();
  system.row[1] = 2;
  std::swap(system.dense(0, 4), system.dense(1, 4));
  expect_product();
  expect_product();
}

TEST(GABBRO_X(Sparse_, ), HandsItsArraysBack) {
  System system(false);
  int rows = 0;
  int cols = 0;
  int* row = nullptr;
  int* col = nullptr;
  T* val = nullptr;
  ASSERT_EQ(GABBRO_X(magma_, csrget)(system.a, &rows, &cols, &row, &col, &val, queue), 0);
  EXPECT_EQ(std::vector(row, row + rows + 1), system.row);
  EXPECT_EQ(std::vector(col, col + row[n]), system.col);
  EXPECT_EQ(widened(val[1]), system.dense(0, 1));
  for (void* array : std::initializer_list<void*>{row, col, val}) magma_free_cpu(array);

  Owned v;
  ASSERT_EQ(GABBRO_X(magma_, vget)(system.b, &rows, &cols, &val, queue), 0);
  ASSERT_EQ(GABBRO_X(magma_, vset)(rows, cols, val, &v, queue), 0);
  const Held copy(Mat(n, 1));
  EXPECT_EQ(GABBRO_X(magma_, vcopy_dev)(v, &rows, &cols, copy, queue), 0);
  EXPECT_EQ(copy.get().values, system.rhs.values);
  magma_free_cpu(val);
  EXPECT_EQ(GABBRO_X(magma_, vget_dev)(system.b, &rows, &cols, &val, queue), 0);
  EXPECT_EQ(val, static_cast<T*>(system.sides));
}

TEST(GABBRO_X(Sparse_, ), ReadsMatrixMarket) {
  const std::string path = testing::TempDir() + "gabbro-magma-" + std::to_string(magma_wtime()) + ".mtx";
  std::ofstream(path) << "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 4\n2 1 -1\n";
  Owned a;
  EXPECT_EQ(GABBRO_X(magma_, _csr_mtx)(&a, path.c_str(), queue), 0);
  std::filesystem::remove(path);
  ASSERT_EQ(a.nnz, 3);
  EXPECT_EQ(std::vector(a.row, a.row + 3), (std::vector{0, 2, 3}));
  EXPECT_EQ(widened(a.val[1]), -1.0);
  EXPECT_SAYS("gabbro-magma-", EXPECT_EQ(GABBRO_X(magma_, _csr_mtx)(&a, path.c_str(), queue), MAGMA_ERR_NOT_FOUND));
}

TEST(GABBRO_X(Sparse_, ), EverySolverConverges) {
  System system(true);
  for (const auto solver : {Magma_CG,
                            Magma_CGMERGE,
                            Magma_PCG,
                            Magma_PCGMERGE,
                            Magma_BICGSTAB,
                            Magma_BICGSTABMERGE,
                            Magma_BICGSTABMERGE2,
                            Magma_PBICGSTAB,
                            Magma_PBICGSTABMERGE,
                            Magma_GMRES,
                            Magma_PGMRES,
                            Magma_IDR,
                            Magma_IDRMERGE,
                            Magma_PIDR,
                            Magma_PIDRMERGE,
                            Magma_BICG,
                            Magma_PBICGMERGE,
                            Magma_CGSMERGE,
                            Magma_PCGS,
                            Magma_QMR,
                            Magma_PQMRMERGE,
                            Magma_TFQMRMERGE,
                            Magma_PTFQMR}) {
    Options options = choose(solver, Magma_JACOBI);
    EXPECT_EQ(system.solve(options), 0) << solver;
    EXPECT_LE(system.residual(), tolerance) << solver;
    R measured = 0;
    EXPECT_EQ(GABBRO_X(magma_, residual)(system.a, system.b, system.x, &measured, queue), 0);
    EXPECT_NEAR(options.solver_par.final_res, measured, 1e-3 * measured);
    EXPECT_NEAR_TO(options.solver_par.init_res, norm(system.rhs));
  }
}

TEST(GABBRO_X(Sparse_, ), PreconditionersSaveIterations) {
  for (const auto solver : {Magma_PCG, Magma_GMRES}) {
    System system(solver == Magma_PCG);
    Options plain = choose(solver, Magma_NONE);
    Options incomplete = choose(solver, Magma_ILU);
    Options filled = choose(solver, solver == Magma_PCG ? Magma_ICC : Magma_ILU);
    filled.precond_par.levels = 8;
    for (Options* options : {&plain, &incomplete, &filled}) {
      EXPECT_EQ(system.solve(*options), 0);
      EXPECT_LE(system.residual(), tolerance);
    }
    EXPECT_LT(incomplete.solver_par.numiter, plain.solver_par.numiter);
    EXPECT_LT(filled.solver_par.numiter, incomplete.solver_par.numiter);
  }
}

TEST(GABBRO_X(Sparse_, ), UnsetOptionsDoNoHarm) {
  System system(false);
  // 0x3F makes atol 5e-4 in double precision, and 0x3A about that in single.
  for (const int filling : {0x01, 0x3A, 0x3F, 0x7F, 0xCD, 0xFF}) {
    for (const auto solver : {Magma_PIDRMERGE, Magma_PGMRES}) {
      Options options = choose(solver, Magma_ILU, filling);
      EXPECT_EQ(system.solve(options), 0) << filling;
      EXPECT_LE(system.residual(), tolerance) << filling;
    }
  }
  // Nothing was initialised, set up or allocated.
  Options options = choose(Magma_PBICGSTAB, Magma_ILU, 0x7F);
  EXPECT_EQ(GABBRO_X(magma_, mfree)(&system.x, queue), 0);
  EXPECT_EQ(GABBRO_X(magma_, _solver)(system.host, system.b, &system.x, &options, queue), 0);
  EXPECT_LE(system.residual(), tolerance);
  EXPECT_EQ(GABBRO_X(magma_, precondfree)(&options.precond_par, queue), 0);
}

TEST(GABBRO_X(Sparse_, ), StartsFromXAndKeepsAHistory) {
  System system(true);
  Options options = choose(Magma_CG, Magma_NONE);
  options.solver_par.verbose = 2;
  ASSERT_EQ(GABBRO_X(magma_, solverinfo_init)(&options.solver_par, &options.precond_par, queue), 0);
  EXPECT_EQ(GABBRO_X(magma_, _solver)(system.a, system.b, &system.x, &options, queue), 0);
  EXPECT_NEAR(options.solver_par.res_vec[0], norm(system.rhs), 1e-5);
  EXPECT_LT(options.solver_par.res_vec[1], options.solver_par.res_vec[0]);
  EXPECT_EQ(GABBRO_X(magma_, _solver)(system.a, system.b, &system.x, &options, queue), 0);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "success: 0 iterations",
                      output([&] { GABBRO_X(magma_, solverinfo)(&options.solver_par, &options.precond_par, queue); }));
  EXPECT_EQ(GABBRO_X(magma_, solverinfo_free)(&options.solver_par, &options.precond_par, queue), 0);
}

TEST(GABBRO_X(Sparse_, ), TellsAFailure) {
  System system(true);
  Options capped = choose(Magma_CG, Magma_NONE);
  capped.solver_par.maxiter = 2;
  EXPECT_EQ(system.solve(capped), MAGMA_SLOW_CONVERGENCE);
  EXPECT_EQ(capped.solver_par.info, MAGMA_SLOW_CONVERGENCE);
  Options absolute = choose(Magma_CG, Magma_NONE);
  absolute.solver_par.rtol = 0;
  absolute.solver_par.atol = 1e-3;
  EXPECT_EQ(system.solve(absolute), 0);
  EXPECT_LE(system.residual() * norm(system.rhs), 1e-3);

  // An atol that is met excuses the miss of rtol, as in MAGMA. One that is missed, or cannot be meant, does not.
  const double reached = capped.solver_par.final_res / norm(system.rhs);
  ASSERT_GT(reached, 1e-2);
  for (const double share : {1e-3, 2 * reached}) {
    capped.solver_par.atol = static_cast<R>(share * norm(system.rhs));
    EXPECT_EQ(system.solve(capped), MAGMA_SLOW_CONVERGENCE) << share;
  }
  capped.solver_par.maxiter = 6;
  capped.solver_par.atol = static_cast<R>(9e-3 * norm(system.rhs));
  EXPECT_EQ(system.solve(capped), 0);
  EXPECT_GT(system.residual(), tolerance);
  EXPECT_LE(system.residual(), 9e-3);

  Options inexact = choose(Magma_PGMRES, Magma_ILU);
  inexact.precond_par.trisolver = Magma_ISAI;
  for (Options options : {inexact, choose(Magma_LOBPCG, Magma_NONE), choose(Magma_PCG, Magma_PARICT)}) {
    EXPECT_SAYS("does not cover", EXPECT_EQ(system.solve(options), MAGMA_ERR_NOT_SUPPORTED));
  }
  GABBRO_X(magma_, scal)(1, T{}, system.a.dval, 1, queue);
  Options jacobi = choose(Magma_PCG, Magma_JACOBI);
  EXPECT_SAYS("at row 0", EXPECT_EQ(system.solve(jacobi), MAGMA_ERR_BADPRECOND));
  Options indefinite = choose(Magma_CG, Magma_NONE);
  EXPECT_EQ(system.solve(indefinite), MAGMA_NONSPD);
}

}  // namespace GABBRO_PRECISION::sparse
