// What batched BLAS, LU and Cholesky all promise: masks, faults, refusals, empty sizes and repeatable bits.
#include <functional>

#include "support/batched_routines.hpp"

namespace gabbro::test {
namespace {

using std::int32_t;

// `result`, but with problem k as it was given.
Contents with_untouched(Contents result, const Contents& given, std::size_t k) {
  for (std::size_t operand = 0; operand < result.size(); ++operand) result[operand][k] = given[operand][k];
  return result;
}

// Overwrites one entry of a table on the device.
template <class Value>
void poke(const Queue& queue, gabbro_address table, Index k, Value value) {
  copy(queue, std::vector{value}, VectorView<Value>(Pointer<Value>(table) + k, 1));
}

class BatchedContract : public OnRoutines {
 protected:
  // Spoils problem 1 of 3 in one operand after another. `spoil` returns false for an operand that it does not apply to.
  void check_fault(
      BatchStorage storage, int32_t fault,
      const std::function<bool(const Routine&, const Operand&, const gabbro_batch_view&, int32_t)>& spoil) {
    for (const Routine& routine : dense_routines()) {
      for (const int32_t n : {5, 34}) {
        const Contents given = contents_for(routine, {n, n, n});
        const Contents expected = with_untouched(result_of(routine, given, storage), given, 1);
        for (std::size_t k = 0; k < given.size(); ++k) {
          const Operand& operand = routine.operands[k];
          SCOPED_TRACE(routine.name + ", " + operand.name + ", order " + std::to_string(n));
          Trial trial(queue, kind, routine, given, storage);
          if (operand.role == Role::value || !spoil(routine, operand, trial.arguments.views[k], n)) continue;
          trial.run();
          EXPECT_EQ(trial.info.to_host(), (Infos{0, fault, 0}));
          EXPECT_TRUE(same_contents(trial.download(), expected));
        }
      }
    }
  }

  // Each routine must refuse what `spoil` does to each operand, name it, and write nothing.
  void check_refusal(const std::string& word,
                     const std::function<bool(const Routine&, std::size_t, Arguments&)>& spoil) {
    for (const Routine& routine : dense_routines()) {
      const Contents given = contents_for(routine, {4, 4, 4});
      Trial trial(queue, kind, routine, given, BatchStorage::padded);
      const Arguments sound = trial.arguments;
      for (std::size_t k = 0; k < given.size(); ++k) {
        trial.arguments = sound;
        if (routine.operands[k].role == Role::value || !spoil(routine, k, trial.arguments)) continue;
        EXPECT_TRUE(refused(Status::invalid_argument, {routine.name, word}, [&] { trial.run(); }))
            << routine.name << ", " << routine.operands[k].name;
      }
      EXPECT_EQ(trial.info.to_host(), Infos(3, unset));
      EXPECT_TRUE(same_contents(trial.download(), given));
    }
  }
};

GABBRO_FOR_EACH_KIND(BatchedContract);

TEST_P(BatchedContract, WritesOnlyItsOutputsAndTheSameBitsTwice) {
  for (const Routine& routine : dense_routines()) {
    for (const Index n : {7, 30, 67}) {
      SCOPED_TRACE(routine.name + ", order " + std::to_string(n));
      const Contents given = contents_for(routine, std::vector<Index>(on_real_gpu() ? 60 : 2, n));
      const Contents first = result_of(routine, given);
      EXPECT_TRUE(same_contents(result_of(routine, given), first));
      for (std::size_t k = 0; k < given.size(); ++k)
        EXPECT_NE(identical(first[k], given[k]), routine.operands[k].written) << k;
    }
  }
}

TEST_P(BatchedContract, LeavesInactiveProblemsAlone) {
  const Vector<int32_t> active(queue, {0, 1, 0, -3});
  for (const Routine& routine : dense_routines()) {
    for (const auto& [n, storage] : {std::pair{3, BatchStorage::packed},
                                     {20, BatchStorage::offsets},
                                     {40, BatchStorage::packed},
                                     {35, BatchStorage::variable}}) {
      SCOPED_TRACE(routine.name + ", order " + std::to_string(n));
      const Contents given = contents_for(routine, {n, storage == BatchStorage::variable ? 6 : n, n, n});
      Trial trial(queue, kind, routine, given, storage);
      trial.arguments.options.active = active.view().c_view();
      // Not even its sizes are judged.
      if (storage == BatchStorage::variable) poke(queue, trial.arguments.views[0].each_rows, 2, -1);
      trial.run();
      EXPECT_EQ(trial.info.to_host(), (Infos{unset, 0, unset, 0}));
      const Contents all = result_of(routine, given, storage);
      EXPECT_TRUE(same_contents(trial.download(), with_untouched(with_untouched(all, given, 0), given, 2)));
    }
  }
}

TEST_P(BatchedContract, SucceedsOnEmptyProblemsAndOnNone) {
  for (const Routine& routine : dense_routines()) {
    for (const BatchStorage storage : storages()) {
      SCOPED_TRACE(testing::Message() << routine.name << ", " << storage);
      result_of(routine, contents_for(routine, {}), storage);
      result_of(routine, contents_for(routine, {0, 0}), storage);
    }
    Contents given = contents_for(routine, {4, 4});
    const auto b = std::ranges::find(routine.operands, std::string("b"), &Operand::name) - routine.operands.begin();
    if (b == std::ssize(given) || !routine.operands[b].written) continue;
    given[b] = Matrices(2, Dense(4, 0));
    result_of(routine, given);
  }
}

TEST_P(BatchedContract, CutsAnOperandWithoutSizesToFit) {
  const std::vector<Index> orders{5, 2, 9};
  const Vector<int32_t> sizes(queue, {5, 2, 9});
  for (const Routine& routine : dense_routines()) {
    const std::size_t last = routine.operands.size() - 1;
    const Role role = routine.operands[last].role;
    if (last == 0 || role == Role::pivots || role == Role::value || routine.name == "gemv" || routine.name == "gemm")
      continue;
    SCOPED_TRACE(routine.name);
    const Contents given = contents_for(routine, {9, 9, 9});
    Trial trial(queue, kind, routine, given);
    trial.arguments.views[last].each_rows = sizes.data().address();
    trial.run();
    EXPECT_EQ(trial.info.to_host(), Infos(3, 0));

    Contents corners = given;
    for (std::size_t operand = 0; operand <= last; ++operand) {
      for (Index k = 0; k < 3; ++k) {
        Dense& a = corners[operand][k];
        a = a.block(0, 0, orders[k], a.cols == 9 ? orders[k] : a.cols);
      }
    }
    corners = result_of(routine, corners, BatchStorage::variable);
    const Contents found = trial.download();
    for (std::size_t operand = 0; operand <= last; ++operand) {
      for (Index k = 0; k < 3; ++k) {
        const Dense& corner = corners[operand][k];
        Dense error = found[operand][k] - given[operand][k];
        for (Index j = 0; j < corner.cols; ++j) {
          for (Index i = 0; i < corner.rows; ++i) error(i, j) = found[operand][k](i, j) - corner(i, j);
        }
        EXPECT_LT(test_ratio(kind, error, norm1(corner), 9), most_ratio) << "operand " << operand << ", problem " << k;
      }
    }
  }
}

TEST_P(BatchedContract, ReportsABadSize) {
  check_fault(BatchStorage::variable, GABBRO_INFO_BAD_SIZE,
              [&](auto&, auto&, const gabbro_batch_view& view, int32_t n) {
                n == 5 ? poke(queue, view.each_rows, 1, n + 1) : poke(queue, view.each_cols, 1, -1);
                return true;
              });
}

TEST_P(BatchedContract, ReportsAShortLeadingDimension) {
  check_fault(BatchStorage::variable, GABBRO_INFO_SHORT_LEADING,
              [&](auto&, auto&, const gabbro_batch_view& view, int32_t n) {
                poke(queue, view.each_leading, 1, n - 1);
                return true;
              });
}

TEST_P(BatchedContract, ReportsSizesThatDoNotFit) {
  check_fault(BatchStorage::variable, GABBRO_INFO_MISMATCH,
              [&](const Routine& routine, const Operand& operand, const gabbro_batch_view& view, int32_t n) {
                poke(queue, view.each_rows, 1, n - 1);
                return routine.name != "getrf" || operand.role == Role::pivots;
              });
}

TEST_P(BatchedContract, ReportsANullPointer) {
  if (queue.device().backend == Backend::opencl) GTEST_SKIP() << "OpenCL has no arrays of pointers";
  check_fault(BatchStorage::pointers, GABBRO_INFO_NULL_POINTER,
              [&](auto&, auto&, const gabbro_batch_view& view, int32_t) {
                poke(queue, view.pointers, 1, Index{0});
                return true;
              });
}

TEST_P(BatchedContract, ReportsABadPivot) {
  for (const Routine& routine : dense_routines()) {
    if (routine.operands.size() < 2 || routine.operands[1].role != Role::pivots || routine.operands[1].written)
      continue;
    for (const Index n : {4, 20, 70}) {
      SCOPED_TRACE(routine.name + ", order " + std::to_string(n));
      Contents given = contents_for(routine, std::vector<Index>(5, n));
      Contents expected = result_of(routine, given);
      given[1][0](0, 0) = 0;
      given[1][1](n / 2, 0) = static_cast<double>(n + 1);
      given[1][2](n - 1, 0) = static_cast<double>(n - 1);
      // It outranks an earlier zero on the diagonal.
      given[1][4](n - 1, 0) = INT32_MIN;
      given[0][4](0, 0) = 0;
      for (const std::size_t k : {0, 1, 2, 4}) expected = with_untouched(expected, given, k);
      const Trial trial(queue, kind, routine, given);
      trial.run();
      constexpr int32_t bad = GABBRO_INFO_BAD_PIVOT;
      EXPECT_EQ(trial.info.to_host(), (Infos{bad, bad, bad, 0, bad}));
      EXPECT_TRUE(same_contents(trial.download(), expected));
    }
  }
}

TEST_P(BatchedContract, RefusesWhatTheHostCanSee) {
  const auto in_view = [&](const std::string& word, const std::function<void(gabbro_batch_view&)>& spoil) {
    check_refusal(word, [&](auto&, std::size_t k, Arguments& arguments) {
      spoil(arguments.views[k]);
      return true;
    });
  };
  in_view("-1", [](gabbro_batch_view& view) { view.rows = -1; });
  in_view("2^31", [](gabbro_batch_view& view) { view.cols = Index{1} << 31; });
  in_view("negative stride", [](gabbro_batch_view& view) { view.stride = -view.stride; });
  in_view("leading dimension", [](gabbro_batch_view& view) { view.row_stride = 0; });
  in_view("must have", [](gabbro_batch_view& view) { view.count = 2; });
  in_view("null", [](gabbro_batch_view& view) { view.data.handle = nullptr; });

  check_refusal("must have", [](const Routine& routine, std::size_t k, Arguments& arguments) {
    arguments.views[k].rows = 3;
    return routine.name != "getrf" || k == 1;
  });
  check_refusal("int64", [](auto&, std::size_t k, Arguments& arguments) {
    arguments.views[k].type = GABBRO_INT64;
    return k > 0;
  });
  check_refusal("overlap", [](const Routine& routine, std::size_t k, Arguments& arguments) {
    arguments.views[k].stride = 1;
    return routine.operands[k].written;
  });
  check_refusal("overlap", [](const Routine& routine, std::size_t k, Arguments& arguments) {
    arguments.views[k].data = arguments.views[0].data;
    return k > 0 && routine.operands[k].written;
  });

  const auto in_call = [&](const std::string& word, const std::function<void(Arguments&)>& spoil) {
    check_refusal(word, [&](auto&, std::size_t k, Arguments& arguments) {
      spoil(arguments);
      return k == 0;
    });
  };
  in_call("queue", [](Arguments& arguments) { arguments.queue = nullptr; });
  in_call("info", [](Arguments& arguments) { arguments.info.size = 2; });
  in_call("info", [](Arguments& arguments) { arguments.info.type = GABBRO_FLOAT; });
  in_call("overlap", [](Arguments& arguments) { arguments.options.active = arguments.info; });
  in_call("pivoting", [](Arguments& arguments) { arguments.options.pivoting = 2; });
  in_call("reserved", [](Arguments& arguments) { arguments.options.reserved = 1; });
}

// LAPACK inverts in place, so this is an easy slip, and it would leave a permutation that passes for the inverse.
TEST_P(BatchedContract, RefusesAnOperandThatIsGivenTwiceInAnyLayout) {
  for (const Routine& routine : dense_routines()) {
    if (routine.name != "getri" && routine.name != "gemm") continue;
    const Contents given = contents_for(routine, {3, 3});
    for (const BatchStorage storage : storages()) {
      SCOPED_TRACE(testing::Message() << routine.name << ", " << storage);
      Trial trial(queue, kind, routine, given, storage);
      trial.arguments.views[2] = trial.arguments.views[0];
      EXPECT_TRUE(refused(Status::invalid_argument, {"overlap", routine.operands[2].name}, [&] { trial.run(); }));
      EXPECT_TRUE(same_contents(trial.download(), given));
    }
  }
}

TEST_P(BatchedContract, NeedsInfoWhereAProblemCanFail) {
  for (std::size_t k = 0; k < dense_routines().size(); ++k) {
    const Routine& routine = dense_routines()[k];
    const bool is_blas = k < 5;
    Trial trial(queue, kind, routine, contents_for(routine, {3, 3}),
                is_blas ? BatchStorage::variable : BatchStorage::packed);
    trial.arguments.info = {};
    EXPECT_TRUE(refused(Status::invalid_argument, {"info is missing"}, [&] { trial.run(); })) << routine.name;
  }
}

TEST(BatchedModes, AreRefusedIfTheyMeanNothing) {
  const Queue& queue = shared_queue();
  const Batch<std::complex<float>> a(queue, 2, 3, 3);
  Batch<std::complex<float>> c = a;
  Vector<int32_t> info(queue, 2);
  constexpr Status invalid = Status::invalid_argument;
  constexpr Triangle lower = Triangle::lower;
  EXPECT_TRUE(refused(invalid, {"herk"}, [&] { batched::syrk(queue, lower, Op::adjoint, 1, a, 0, c); }));
  EXPECT_TRUE(refused(invalid, {"syrk"}, [&] { batched::herk(queue, lower, Op::transpose, 1, a, 0, c); }));
  EXPECT_TRUE(refused(invalid, {"op_b"}, [&] { batched::gemm(queue, Op::none, Op{7}, 1, a, a, 0, c); }));
  EXPECT_TRUE(refused(invalid, {"triangle"}, [&] { batched::potrf(queue, Triangle{2}, c, info); }));
  EXPECT_TRUE(
      refused(invalid, {"side"}, [&] { batched::trsm(queue, Side{2}, lower, Op::none, Diagonal::unit, 1, a, c); }));
  EXPECT_TRUE(
      refused(invalid, {"diagonal"}, [&] { batched::trsm(queue, Side::left, lower, Op::none, Diagonal{2}, 1, a, c); }));
  EXPECT_TRUE(refused(invalid, {"x has 3 columns"}, [&] { batched::gemv(queue, Op::none, 1, a, a, 0, c); }));
  EXPECT_TRUE(refused(invalid, {"pivots"}, [&] { batched::getrf(queue, c, {}, info); }));
  EXPECT_EQ(gabbro_batched_getrf(queue.handle(), &c.view().c_view(), nullptr, info.view().c_view(), nullptr),
            GABBRO_INVALID_ARGUMENT);
}

TEST(BatchedFailures, AreCountedOnTheHostOrOnTheDevice) {
  const Queue& queue = shared_queue();
  for (const Index size : {0, 1, 300, 70'001}) {
    Infos values(size, 0);
    const batched::Failures none = batched::failures(queue, Vector<int32_t>(queue, values));
    EXPECT_EQ(std::pair(none.count, none.first), std::pair(Index{0}, Index{-1}));
    if (size < 300) continue;
    values[size / 3] = -2;
    values[size / 3 + 1] = values[size - 1] = 5;
    const Vector<int32_t> info(queue, values);
    const batched::Failures some = batched::failures(queue, info);
    EXPECT_EQ(std::pair(some.count, some.first), std::pair(Index{3}, size / 3));

    Scalar<Index> count(queue);
    Scalar<Index> first(queue);
    const Index waits = queue.counters().waits;
    batched::failures(queue, info.view().slice(size - 1, 50, -2), count, first);
    EXPECT_EQ(queue.counters().waits, waits);
    EXPECT_EQ(std::pair(count.value(), first.value()), std::pair(Index{1}, Index{0}));
    EXPECT_TRUE(refused(Status::invalid_argument, {"overlap"}, [&] { batched::failures(queue, info, count, count); }));
  }
}

}  // namespace
}  // namespace gabbro::test
