// A matrix on the host, and one queue without room for it.
#include <gabbro/host_solve.hpp>
#include <gabbro/inspect.hpp>

#include "support/on_host.hpp"

namespace gabbro::test {
namespace {

using View = gabbro_matrix_view;
using SolverHandle = detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release>;

class OutOfCore : public OnHost {
 protected:
  void SetUp() override {
    OnHost::SetUp();
    if (queue.device().backend == Backend::cpu) GTEST_SKIP() << "the CPU works on the host's memory itself";
  }

  [[nodiscard]] SolverHandle solver_of(const Queue& own, const View& a, bool mixed_precision = false) const {
    auto options = detail::sized<gabbro_solver_options>();
    options.tolerance = 1e4 * kind.eps;
    options.mixed_precision = mixed_precision ? 1 : 0;
    SolverHandle solver;
    check(gabbro_solver_create_dense(own.handle(), on_host(a), &options, solver.out()));
    return solver;
  }

  // Returns the rank.
  static Index expect_solved(const SolverHandle& solver, const View& b, const View& x) {
    auto report = detail::sized<gabbro_report>();
    check(gabbro_solver_solve_many(solver.get(), b, x, nullptr, &report));
    EXPECT_EQ(report.outcome, GABBRO_CONVERGED);
    EXPECT_NE(std::string(report.message).find("out of core"), std::string::npos) << report.message;
    return report.rank;
  }
};
GABBRO_FOR_EACH_KIND(OutOfCore);

TEST_P(OutOfCore, FactorsAndSolvesUnderTheCap) {
  for (const Factorizer& how : factorizers_of_large) {
    const MatrixStorage storage = nth_storage(turn++);
    SCOPED_TRACE(testing::Message() << how << ", " << storage);
    const Dense given = random_for(how, n, n);
    const Factored f(cpu, kind, how, given, storage);
    const Queue own = capped(fresh_queue(), n, n, how.has_triangle() ? 0.7 : 0.9);
    factor(own, f);
    EXPECT_EQ(f.info(), 0);
    expect_factors_of(given, f);

    // Some blocks went up again, but each element came back once.
    const Index crossing = how.has_triangle() ? n * (n + 1) / 2 : n * n;
    const QueueCounters moved = own.counters();
    EXPECT_GT(moved.uploaded_bytes, moved.downloaded_bytes);
    EXPECT_GE(moved.downloaded_bytes, crossing * kind.bytes);
    EXPECT_LT(moved.downloaded_bytes, (crossing + n * n / 8) * kind.bytes);

    const auto op = static_cast<Op>(how.has_triangle() ? 0 : turn % 3);
    const Dense b = random_matrix(n, 3);
    const StoredMatrix x =
        how.triangle == Triangle::upper ? StoredMatrix(own, kind, b, storage) : hold(b, nth_storage(turn));
    const View sides = how.triangle == Triangle::upper ? x.c_view() : on_host(x.c_view());
    check(how.has_triangle() ? gabbro_potrs(own.handle(), f.triangle(), on_host(f.view), sides)
                             : gabbro_getrs(own.handle(), static_cast<gabbro_op>(op), on_host(f.view),
                                            on_host(f.pivots.c_vector()), sides));
    EXPECT_LT(solution_ratio(kind, apply(op, given), x.download(), b), most_ratio);

    const StoredMatrix sign = hold(Dense(1, 1));
    const StoredMatrix logarithm(cpu, kind_of(kind.eps > 1e-10 ? GABBRO_FLOAT : GABBRO_DOUBLE), Dense(1, 1), storage);
    check(how.has_triangle()
              ? gabbro_potrf_log_determinant(own.handle(), on_host(f.view), on_host(logarithm.c_scalar()))
              : gabbro_getrf_log_determinant(own.handle(), on_host(f.view), on_host(f.pivots.c_vector()),
                                             on_host(sign.c_scalar()), on_host(logarithm.c_scalar())));
    const auto [known_sign, known] = sign_and_logarithm(f);
    EXPECT_NEAR(logarithm.download()(0, 0).real(), known, 100 * kind.eps * std::abs(known));
    EXPECT_LT(how.has_triangle() ? 0 : std::abs(sign.download()(0, 0) - known_sign), 1e-3);
  }
}

TEST_P(OutOfCore, FactorsTallAndWideMatricesAndAppliesQ) {
  for (const auto& [rows, cols] : {std::pair(n, n - 67), std::pair(n / 2 + 3, n + 40)}) {
    SCOPED_TRACE(testing::Message() << rows << " x " << cols << ", " << nth_storage(turn));
    const Dense given = random_matrix(rows, cols);
    const Queue own = capped(fresh_queue(), rows, cols, 0.9);
    const Factored f(cpu, kind, {Family::lu}, given, nth_storage(turn));
    factor(own, f);
    expect_factors_of(given, f);

    const bool lq = rows < cols;
    const StoredMatrix a = hold(given, nth_storage(turn++));
    const StoredMatrix tau = hold(Dense(f.steps, 1), MatrixStorage::strided);
    check((lq ? gabbro_gelqf : gabbro_geqrf)(own.handle(), on_host(a.c_view()), on_host(tau.c_vector())));
    if (!lq) expect_qr_of(given, a, tau);

    // Q^H A is R, and A Q^H is L.
    const StoredMatrix c = hold(given, nth_storage(turn));
    const auto apply_q = lq ? gabbro_apply_q_of_lq : gabbro_apply_q;
    const auto times_q = [&](gabbro_op op) {
      check(apply_q(own.handle(), lq ? GABBRO_RIGHT : GABBRO_LEFT, op, on_host(a.c_view()), on_host(tau.c_vector()),
                    on_host(c.c_view())));
      return c.download();
    };
    const Dense triangle = triangle_of(a.download(), lq ? Triangle::lower : Triangle::upper);
    EXPECT_LT(test_ratio(kind, times_q(GABBRO_OP_ADJOINT) - triangle, norm1(given), n), most_ratio);
    if (!emulated()) {
      EXPECT_LT(test_ratio(kind, times_q(GABBRO_OP_NONE) - given, norm1(given), n), most_ratio);
    }
  }
}

// Without a cap the matrix crosses whole.
TEST_P(OutOfCore, TakesPinnedMemoryAndResultsOnTheDevice) {
  const Index order = on_card ? n : 140;
  const Dense given = random_matrix(order, order);
  const PinnedArray<std::int32_t> words(queue, order * order * kind.bytes / 4);
  const View pinned{kind.type, Pointer(words.data()).address(), order, order, 1, order};
  for (const Queue& own : {queue, capped(fresh_queue(), order, order, 0.9)}) {
    const Factored f(queue, kind, {Family::lu}, given);
    check(gabbro_copy_matrix(queue.handle(), f.view, pinned));
    check(gabbro_getrf(own.handle(), pinned, f.pivots.c_vector(), f.status.c_scalar()));
    check(gabbro_copy_matrix(queue.handle(), pinned, f.view));
    EXPECT_EQ(f.info(), 0);
    expect_factors_of(given, f);
  }
}

TEST_P(OutOfCore, SolversAndObjectsKeepTheMatrixOnTheHost) {
  if (emulated() && kind.type != GABBRO_DOUBLE) GTEST_SKIP() << "one type is enough for the emulated card";
  for (const gabbro_factor_kind wanted : {GABBRO_FACTOR_LU, GABBRO_FACTOR_CHOLESKY, GABBRO_FACTOR_QR}) {
    SCOPED_TRACE(wanted);
    const Index cols = wanted == GABBRO_FACTOR_QR ? n - 40 : n;
    const Dense given = random_for({wanted == GABBRO_FACTOR_CHOLESKY ? Family::cholesky : Family::lu}, n, cols);
    const StoredMatrix a = hold(given, nth_storage(turn++));
    const Queue own = capped(fresh_queue(), n, cols, emulated() ? 0.25 : 0.8);
    const Dense b = rounded(kind, given * random_matrix(cols, 2));
    const StoredMatrix sides(own, kind, b, MatrixStorage::by_rows);
    const StoredMatrix x(own, kind, Dense(cols, 2), MatrixStorage::padded);

    expect_solved(solver_of(own, a.c_view(), wanted == GABBRO_FACTOR_CHOLESKY), sides.c_view(), x.c_view());
    EXPECT_LT(solution_ratio(kind, given, x.download(), b), most_ratio);
    EXPECT_GT(own.counters().downloaded_bytes, n * cols / 4 * kind.bytes);

    // So many columns go to the device.
    detail::Handle<gabbro_factorization, gabbro_factorization_retain, gabbro_factorization_release> object;
    check(gabbro_factorization_create(own.handle(), wanted, on_host(a.c_view()), nullptr, object.out()));
    auto info = detail::sized<gabbro_factorization_info>();
    check(gabbro_factorization_describe(object.get(), &info));
    EXPECT_EQ(info.factors.data.device, nullptr);
    const Dense many = rounded(kind, given * random_matrix(cols, emulated() ? 2 : 70));
    const StoredMatrix solved = hold(Dense(cols, many.cols));
    const Index uploaded = own.counters().uploaded_bytes;
    check(gabbro_factorization_solve(object.get(), GABBRO_OP_NONE, on_host(hold(many).c_view()),
                                     on_host(solved.c_view())));
    EXPECT_EQ(own.counters().uploaded_bytes > uploaded, many.cols >= 64);
    EXPECT_LT(solution_ratio(kind, given, solved.download(), many), most_ratio);
    const StoredMatrix again(own, kind, Dense(cols, 2), MatrixStorage::padded);
    check(gabbro_factorization_solve(object.get(), GABBRO_OP_NONE, sides.c_view(), again.c_view()));
    EXPECT_LT(solution_ratio(kind, given, again.download(), b), most_ratio);
  }
}

// The condition is a seventh of what the rule of least squares allows, and in the 1-norm several times more.
TEST_P(OutOfCore, ASolverAcceptsARectangularMatrixOfFullRank) {
  if (emulated()) GTEST_SKIP() << "the host judges the rank";
  const double condition = 1 / (28 * (1 + std::sqrt(static_cast<double>(n))) * kind.eps);
  for (const auto& [rows, cols] : {std::pair(n, n - 40), std::pair(n - 40, n)}) {
    SCOPED_TRACE(rows);
    const Dense given = with_condition(rows, cols, condition);
    const StoredMatrix a = hold(given, nth_storage(turn++));
    const Dense b = rounded(kind, given * random_matrix(cols, 1));
    const StoredMatrix x = place(Dense(cols, 1));
    const SolverHandle solver = solver_of(capped(fresh_queue(), rows, cols), a.c_view());
    EXPECT_EQ(expect_solved(solver, place(b).c_view(), x.c_view()), n - 40);
    EXPECT_LT(solution_ratio(kind, given, x.download(), b), most_ratio);
  }
}

TEST_P(OutOfCore, ASolverCutsTheRankIfTheTriangleFits) {
  if (emulated() && kind.type != GABBRO_COMPLEX_DOUBLE) GTEST_SKIP() << "one type is enough for the emulated card";
  for (const auto& [rows, cols] : {std::pair<Index, Index>(8 * n, 24), std::pair<Index, Index>(24, 8 * n)}) {
    SCOPED_TRACE(rows);
    const Dense given = with_rank(rows, cols, 19);
    const StoredMatrix a = hold(given, nth_storage(turn++));
    const Dense shortest = apply(Op::adjoint, given) * (given * random_matrix(cols, 2));
    const StoredMatrix x = place(Dense(cols, 2));
    const SolverHandle solver = solver_of(capped(fresh_queue(), rows, cols, 1.2), a.c_view());
    EXPECT_EQ(expect_solved(solver, place(rounded(kind, given * shortest)).c_view(), x.c_view()), 19);
    EXPECT_LT(norm1(x.download() - shortest), 1e4 * kind.eps * norm1(shortest));
  }
  if (emulated()) return;
  const StoredMatrix large = hold(with_rank(n, n - 40, n - 41));
  EXPECT_TRUE(refused(Status::out_of_memory, {"rank is in doubt", "triangle", "rank_threshold"},
                      [&] { return solver_of(capped(fresh_queue(), n, n - 40), large.c_view()); }));
}

// Like cudaMallocAsync, it gives out memory that earlier work on the stream is still using.
struct LateAllocator {
  static void* allocate(void* user, std::int64_t bytes, void* /*native*/) {
    auto& self = *static_cast<LateAllocator*>(user);
    if (std::ssize(self.blocks) == self.most) return nullptr;
    const auto words = self.blocks.emplace_back(Vector<std::int32_t>::uninitialized(self.source, bytes / 4 + 1)).view();
    const std::int32_t noise = -1;
    check(gabbro_fill(self.stream.handle(), ScalarView<const std::int32_t>(noise).c_view(), words.c_view()));
    return words.c_view().data.handle;
  }

  Queue source;
  Queue stream;
  std::vector<Vector<std::int32_t>> blocks{};
  Index most = -1;
};

TEST_P(OutOfCore, HeedsAnAllocatorAndSaysIfItFailsHalfway) {
  if (kind.type != GABBRO_FLOAT) GTEST_SKIP() << "memory is taken by the same code in every type";
  if (queue.device().backend != Backend::cuda) GTEST_SKIP() << "the allocator adopts a CUDA stream";
  const Queue own = fresh_queue();
  LateAllocator late{fresh_queue(), Queue::adopt_cuda(own.native(), std::stoi(own.device().id.substr(5)))};
  const gabbro_allocator allocator{sizeof allocator, LateAllocator::allocate, [](void*, void*, std::int64_t, void*) {},
                                   &late};
  own.replace_pool(&allocator);
  const Dense given = random_matrix(90, 70);
  const auto factor_qr = [&] {
    const StoredMatrix a = hold(given);
    const StoredMatrix tau = hold(Dense(70, 1));
    check(gabbro_geqrf(own.handle(), on_host(a.c_view()), on_host(tau.c_vector())));
    expect_qr_of(given, a, tau);
  };
  factor_qr();
  // Enough for the four blocks that are taken before the work begins.
  late.most = std::ssize(late.blocks) + 4;
  EXPECT_TRUE(refused(Status::device_failure, {"geqrf", "your allocator", "may now hold anything"}, factor_qr));
  own.finish();
}

TEST_P(OutOfCore, AnObjectOverwritesAMatrixOnTheHostThatWouldFit) {
  const Dense given = random_matrix(20, 20);
  for (const gabbro_factor_kind wanted : {GABBRO_FACTOR_LU, GABBRO_FACTOR_LQ}) {
    const StoredMatrix a = hold(given);
    auto options = detail::sized<gabbro_factor_options>();
    options.in_place = 1;
    detail::Handle<gabbro_factorization, gabbro_factorization_retain, gabbro_factorization_release> object;
    check(gabbro_factorization_create(queue.handle(), wanted, on_host(a.c_view()), &options, object.out()));
    const StoredMatrix result = place(Dense(20, 20));
    check(gabbro_factorization_inverse(object.get(), result.c_view()));
    EXPECT_LT(solution_ratio(kind, given, result.download(), identity(20)), most_ratio);
    check(gabbro_factorization_triangle(object.get(), GABBRO_LOWER, result.c_view()));
    const bool lq = wanted == GABBRO_FACTOR_LQ;
    EXPECT_TRUE(identical(result.download(),
                          triangle_of(a.download(), Triangle::lower, lq ? Diagonal::stored : Diagonal::unit)));
    if (!lq) continue;
    check(gabbro_factorization_apply_q(object.get(), GABBRO_RIGHT, GABBRO_OP_NONE, result.c_view()));
    EXPECT_LT(test_ratio(kind, result.download() - given, norm1(given), 20), most_ratio);
  }
}

TEST_P(OutOfCore, TheResidualStillDecides) {
  if (kind.type != GABBRO_FLOAT) GTEST_SKIP() << "the verdict is the same code in every type";
  n = std::max<Index>(n, 260);  // A smaller matrix would fit in the room that is left for the panels.
  std::vector<float> a = random_vector<float>(rng, n * n);
  const std::vector<float> b = random_vector<float>(rng, n);
  const Queue own = capped(fresh_queue(), n, n);
  const HostOperator<float> view(MatrixView<const float>(Pointer<const float>(a.data()), n, n));
  const auto solved = solve(own, view, b, {.tolerance = 1e-2});
  EXPECT_EQ(solved.outcome, Outcome::converged);
  EXPECT_NE(solved.message.find("out of core"), std::string::npos) << solved.message;
  const Queue full = fresh_queue();
  full.limit_pool(1024);
  EXPECT_EQ(choose_solver(full, MatrixView<const float>(Pointer<const float>(a.data()), n, n)).method, Method::lu);
  for (Index j = 0; j < n; ++j) a[n - 1 + j * n] = a[j * n];
  EXPECT_EQ(solve(own, view, b).outcome, Outcome::singular);
}

TEST_P(OutOfCore, TooLittleRoomIsRefusedBeforeAnyWrite) {
  const Factored f(cpu, kind, {Family::lu}, random_matrix(n, n));
  const Matrices before = f.contents();
  const Queue own = fresh_queue();
  own.limit_pool(2 * n * kind.bytes);
  EXPECT_TRUE(refused(Status::out_of_memory, {"getrf", "three columns", "limit"}, [&] { factor(own, f); }));
  EXPECT_TRUE(identical(f.contents(), before));
}

}  // namespace
}  // namespace gabbro::test
