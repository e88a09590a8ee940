// Matrices and batches on the host, shared among several queues.
#include "support/on_host.hpp"

namespace gabbro::test {
namespace {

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
  std::vector<float*> pointers{elements.data(), &elements[2], &elements[4], nullptr};
  const Pointer<float*> table(gabbro_address{nullptr, static_cast<void*>(pointers.data()), 0});
  const std::vector<std::int32_t> rows{2, 3, 2, 2};
  const std::vector<std::int32_t> leading{2, 3, 1, 2};
  std::vector<std::int32_t> info(4, unset);
  const auto a = BatchView<float>::at_pointers(table, 4, 2, 1, 2).with_rows(rows).with_leading(leading);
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
  const Factored distant(queue, kind, {Family::lu}, random_matrix(3, 3));
  EXPECT_TRUE(
      refused(Status::invalid_argument, {"a is on", "only data on the host"}, [&] { factor(pair(), distant); }));
}

}  // namespace
}  // namespace gabbro::test
