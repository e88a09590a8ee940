// Matrices and batches that stay on the host: out of core on one queue, and shared among several.
#include <cstdlib>
#include <gabbro/host_solve.hpp>
#include <gabbro/multi.hpp>

#include "support/factorizations.hpp"

namespace gabbro::test {
namespace {

using detail::check;
using View = gabbro_matrix_view;

template <class AnyView>
AnyView on_host(AnyView view) {
  view.data.device = nullptr;
  return view;
}

// Another device of the back end if there is one, as with POCL_DEVICES="pthread pthread".
Queue second_queue(const Queue& first) {
  const DeviceInfo own = first.device();
  for (const DeviceInfo& other : own.backend == Backend::cpu ? std::vector<DeviceInfo>() : devices()) {
    if (other.backend == own.backend && other.id != own.id && other.name == own.name) return Queue(other.id);
  }
  const char* const pocl = std::getenv("POCL_DEVICES");
  EXPECT_FALSE(pocl != nullptr && own.name.starts_with("pthread") && std::string(pocl) == "pthread pthread");
  return fresh_queue();
}

constexpr std::array factorizers_of_large{Factorizer{Family::lu}, Factorizer{Family::cholesky, Triangle::lower},
                                          Factorizer{Family::cholesky, Triangle::upper}};

class OnHost : public OnFactorizers {
 protected:
  // With room for a part of the matrix, beside what a panel's groups exchange.
  [[nodiscard]] Queue capped(Queue own, Index rows, Index cols, double part = 0.8) const {
    const char* const kernels = std::getenv("GABBRO_KERNELS");
    const bool portable = kernels != nullptr && std::string(kernels) == "portable";
    const Index fixed = own.device().backend == Backend::cuda && !portable ? 204 << 10 : 16 << 10;
    own.limit_pool(fixed + static_cast<Index>(part * static_cast<double>(rows * cols * kind.bytes)));
    return own;
  }

  [[nodiscard]] StoredMatrix hold(const Dense& a, MatrixStorage storage = MatrixStorage::padded) const {
    return {cpu, kind, a, storage};
  }

  static void factor(const Queue& on, const Factored& f) {
    const gabbro_scalar_view info = on_host(f.status.c_scalar());
    check(f.how.has_triangle() ? gabbro_potrf(on.handle(), f.triangle(), on_host(f.view), info)
                               : gabbro_getrf(on.handle(), on_host(f.view), on_host(f.pivots.c_vector()), info));
  }

  static void factor(const QueueList& queues, const Factored& f) {
    const gabbro_queue_list list = queues.c_list();
    check(f.how.has_triangle() ? gabbro_multi_potrf(&list, f.triangle(), f.view, f.status.c_scalar())
                               : gabbro_multi_getrf(&list, f.view, f.pivots.c_vector(), f.status.c_scalar()));
  }

  // Q is applied by the CPU, in core.
  void expect_qr_of(const Dense& given, const StoredMatrix& a, const StoredMatrix& tau) {
    const Dense r = triangle_of(a.download(), Triangle::upper);
    const auto product = [&](const Dense& x) {
      const StoredMatrix y = hold(r * x);
      check(gabbro_apply_q(cpu.handle(), GABBRO_LEFT, GABBRO_OP_NONE, a.c_view(), tau.c_vector(), y.c_view()));
      return y.download();
    };
    EXPECT_LT(probe_ratio(given, product), most_ratio);
  }

  Queue cpu{"cpu"};
  Index n = size_for_device(170, 203, 1531);
  Index turn = kind.type;  // Each type starts at another storage.
};

class OutOfCore : public OnHost {
 protected:
  void SetUp() override {
    OnHost::SetUp();
    if (queue.device().backend == Backend::cpu) GTEST_SKIP() << "the CPU works on the host's memory itself";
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
  const Index order = on_real_gpu() ? n : 140;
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

    detail::Handle<gabbro_solver, gabbro_solver_retain, gabbro_solver_release> solver;
    auto options = detail::sized<gabbro_solver_options>();
    options.tolerance = 1e4 * kind.eps;
    check(gabbro_solver_create_dense(own.handle(), on_host(a.c_view()), &options, solver.out()));
    auto report = detail::sized<gabbro_report>();
    check(gabbro_solver_solve_many(solver.get(), sides.c_view(), x.c_view(), nullptr, &report));
    EXPECT_EQ(report.outcome, GABBRO_CONVERGED);
    EXPECT_NE(std::string(report.message).find("out of core"), std::string::npos) << report.message;
    EXPECT_LT(solution_ratio(kind, given, x.download(), b), most_ratio);
    EXPECT_GT(own.counters().downloaded_bytes, n * cols / 2 * kind.bytes);

    // So many columns go to the device.
    detail::Handle<gabbro_factorization, gabbro_factorization_retain, gabbro_factorization_release> object;
    check(gabbro_factorization_create(own.handle(), wanted, on_host(a.c_view()), nullptr, object.out()));
    auto info = detail::sized<gabbro_factorization_info>();
    check(gabbro_factorization_describe(object.get(), &info));
    EXPECT_EQ(info.factors.data.device, nullptr);
    const Dense many = rounded(kind, given * random_matrix(cols, emulated() ? 2 : 70));
    const StoredMatrix solved = hold(Dense(cols, many.cols));
    check(gabbro_factorization_solve(object.get(), GABBRO_OP_NONE, on_host(hold(many).c_view()),
                                     on_host(solved.c_view())));
    EXPECT_LT(solution_ratio(kind, given, solved.download(), many), most_ratio);
    const StoredMatrix again(own, kind, Dense(cols, 2), MatrixStorage::padded);
    check(gabbro_factorization_solve(object.get(), GABBRO_OP_NONE, sides.c_view(), again.c_view()));
    EXPECT_LT(solution_ratio(kind, given, again.download(), b), most_ratio);
  }
}

TEST_P(OutOfCore, TheResidualStillDecides) {
  if (kind.type != GABBRO_FLOAT) GTEST_SKIP() << "the verdict is the same code in every type";
  std::vector<float> a = random_vector<float>(rng, n * n);
  const std::vector<float> b = random_vector<float>(rng, n);
  const Queue own = capped(fresh_queue(), n, n);
  const HostOperator<float> view(MatrixView<const float>(Pointer<const float>(a.data()), n, n));
  const auto solved = solve(own, view, b, {.tolerance = 1e-2});
  EXPECT_EQ(solved.outcome, Outcome::converged);
  EXPECT_NE(solved.message.find("out of core"), std::string::npos) << solved.message;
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

class Multi : public OnHost {
 protected:
  [[nodiscard]] QueueList pair() const { return {fresh_queue(), second_queue(queue)}; }

  // Of mixed back ends, with uneven shares, and too little room for one pass.
  [[nodiscard]] QueueList mixed(Index rows, Index cols) const {
    return {{capped(second_queue(queue), rows, cols, 0.7), Queue("cpu"), capped(fresh_queue(), rows, cols, 0.7)},
            {3, 1, 2}};
  }

  static void expect_all_worked(const QueueList& queues) {
    for (const Queue& own : queues.queues()) EXPECT_GT(own.pool_usage().peak_bytes + own.counters().launches, 0);
  }
};
GABBRO_FOR_EACH_KIND(Multi);

TEST_P(Multi, FactorsOneMatrix) {
  for (const Factorizer& how : factorizers_of_large) {
    const Dense given = random_for(how, n, n);
    for (const QueueList& queues : {pair(), mixed(n, n)}) {
      SCOPED_TRACE(testing::Message() << how << ", " << nth_storage(turn) << ", " << queues.queues().size());
      const Factored f(cpu, kind, how, given, nth_storage(turn++));
      factor(queues, f);
      EXPECT_EQ(f.info(), 0);
      expect_factors_of(given, f);
      expect_all_worked(queues);
      if (emulated() && kind.type != GABBRO_FLOAT) continue;
      const Factored again(cpu, kind, how, given, nth_storage(turn - 1));
      factor(queues, again);
      EXPECT_TRUE(identical(again.contents(), f.contents()));
    }
  }
  const Dense wide = random_matrix(n / 2, n);
  const StoredMatrix a = hold(wide, nth_storage(turn));
  const StoredMatrix tau = hold(Dense(n / 2, 1));
  const QueueList queues = mixed(n / 2, n);
  with_type(kind, [&]<class T>(T) { multi::geqrf(queues, a.view<T>(), tau.view<T>().col(0)); });
  expect_qr_of(wide, a, tau);
}

TEST_P(Multi, InfoIsTheFirstFaultOfAnyQueue) {
  const QueueList queues = pair();
  for (const Factorizer& how : {factorizers_of_large[0], factorizers_of_large[1]}) {
    Dense given = random_for(how, 100, 100);
    for (const Index j : {40, 70}) {
      for (Index i = 0; i < given.rows; ++i) given(i, j) = given(j, i) = 0;
    }
    const Factored f(cpu, kind, how, given);
    factor(queues, f);
    EXPECT_EQ(f.info(), 41);
    if (!how.has_triangle()) expect_factors_of(given, f);
  }
}

TEST_P(Multi, SplitsBatchesInEveryStorage) {
  const Index count = 95;
  for (const BatchStorage storage : test::storages(cpu)) {
    SCOPED_TRACE(storage);
    Matrices given;
    Matrices b;
    Matrices columns;
    for (Index k = 0; k < count; ++k) {
      const Index order = storage >= BatchStorage::variable ? (5 * k) % 9 : 6;
      given.push_back(random_for({Family::cholesky}, order, order));
      b.push_back(random_matrix(order, 2));
      columns.emplace_back(order, 1, unset);
    }
    given[20] = 0.0 * given[20];
    std::vector<std::int32_t> active(count, 1);
    active[3] = turn % 2;
    std::vector<std::int32_t> info(count, unset);

    // The first queue has room for few problems at a time.
    const QueueList queues({fresh_queue(), Queue("cpu"), second_queue(queue)}, {3, 1, 2});
    if (queue.device().backend != Backend::cpu) queues.queues().front().limit_pool(12000 + 600 * kind.bytes);
    const StoredBatch a(cpu, kind, given, storage);
    const StoredBatch x(cpu, kind, b, storage);
    const StoredBatch pivots(cpu, kind_of(GABBRO_INT32), columns, storage);
    const Index way = turn++ % 6;
    with_type(kind, [&]<class T>(T) {
      namespace split = multi::batched;
      const batched::Options options{.active = active};
      const auto swaps = pivots.view<std::int32_t>();
      if (way == 0) split::gesv(queues, a.view<T>(), swaps, x.view<T>(), info, options);
      if (way == 1) split::posv(queues, Triangle::upper, a.view<T>(), x.view<T>(), info, options);
      if (way == 2) split::solve(queues, a.view<T>(), x.view<T>(), info, options);
      if (way == 3) split::gels(queues, Op::none, a.view<T>(), x.view<T>(), info, options);
      if (way == 4) split::getrf(queues, a.view<T>(), swaps, info, options);
      if (way == 4) split::getrs(queues, Op::adjoint, a.view<T>(), swaps, x.view<T>(), info, options);
      if (way == 5) split::potrf(queues, Triangle::lower, a.view<T>(), info, options);
      if (way == 5) split::potrs(queues, Triangle::lower, a.view<T>(), x.view<T>(), info, options);
    });
    expect_all_worked(queues);
    const Matrices solutions = x.download();
    EXPECT_EQ(a.download().size() + pivots.download().size(), 2 * count);
    for (Index k = 0; k < count; ++k) {
      EXPECT_EQ(info[k], active[k] == 0 ? unset : static_cast<int>(k == 20)) << k;
      if (info[k] != 0) {
        EXPECT_TRUE(identical(solutions[k], b[k])) << k;
      } else if (given[k].rows > 0) {
        EXPECT_LT(solution_ratio(kind, given[k], solutions[k], b[k]), most_ratio) << k;
      }
    }
  }
}

TEST_P(Multi, ABadProblemOfABatchGetsItsInfo) {
  if (kind.type != GABBRO_FLOAT) GTEST_SKIP() << "the checks are the same code in every type";
  std::vector<float> elements{3, 4, 3, 4, 3, 4, 3, 4};
  std::vector<float> tau(4, -7);
  const std::vector<float*> pointers{elements.data(), &elements[2], &elements[4], nullptr};
  const std::vector<std::int32_t> rows{2, 3, 2, 2};
  const std::vector<std::int32_t> leading{2, 3, 1, 2};
  std::vector<std::int32_t> info(4, unset);
  const auto a =
      BatchView<float>::at_pointers(Pointer(pointers.data()), 4, 2, 1, 2).with_rows(rows).with_leading(leading);
  multi::batched::geqrf(pair(), a, tau, info);
  EXPECT_EQ(info, (std::vector{0, +GABBRO_INFO_BAD_SIZE, +GABBRO_INFO_SHORT_LEADING, +GABBRO_INFO_NULL_POINTER}));
  EXPECT_NEAR(elements[0], -5, 1e-5);
  EXPECT_NEAR(tau[0], 1.6, 1e-5);
  EXPECT_EQ(elements[2] + elements[4] + tau[1] + tau[2] + tau[3], -15);
}

TEST_P(Multi, RefusesBadListsAndOperands) {
  const Factored f(cpu, kind, {Family::lu}, random_matrix(3, 3));
  const auto refuses = [&](const QueueList& queues, const std::string& words) {
    return refused(Status::invalid_argument, {"multi_getrf", words}, [&] { factor(queues, f); });
  };
  EXPECT_TRUE(refuses(std::vector<Queue>(), "no queues"));
  EXPECT_TRUE(refuses({queue, cpu, queue}, "twice"));
  EXPECT_TRUE(refuses({{queue, cpu}, {1, -1}}, "share 1"));
  EXPECT_TRUE(refuses({{queue, cpu}, {0, 0}}, "every share"));
  EXPECT_TRUE(refused(Status::invalid_argument, {"1 shares for 2"}, [&] { QueueList({queue, cpu}, {1}); }));
  EXPECT_EQ(f.info(), unset);

  const Factored empty(cpu, kind, {Family::lu}, Dense(0, 4));
  factor(pair(), empty);
  EXPECT_EQ(empty.info(), 0);
  if (queue.device().backend == Backend::cpu) return;
  const Factored far(queue, kind, {Family::lu}, random_matrix(3, 3));
  EXPECT_TRUE(refused(Status::invalid_argument, {"a is on", "only data on the host"}, [&] { factor(pair(), far); }));
}

}  // namespace
}  // namespace gabbro::test
