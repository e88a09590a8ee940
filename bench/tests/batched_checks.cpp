// The checks of the batched cases pass the library's results and catch wrong ones, and a sweep's verdict follows its
// times.
#include <gtest/gtest.h>

#include <limits>
#include <sstream>

#include "batched/operands.hpp"
#include "batched/summary.hpp"

namespace gabbro::bench {
namespace {

class BatchedChecks : public testing::Test {
 protected:
  Operands computed(const Workload& work) {
    Operands operands(storage, work);
    operands.spoil_results();
    operands.run_library();
    return operands;
  }

  // On the CPU the arrays are the host's.
  static double* doubles(Words words) { return reinterpret_cast<double*>(words.data().raw()); }

  static void expect_caught(const Operands& operands, double& value) {
    const double right = value;
    for (const double wrong : {right + 1e-9, std::numeric_limits<double>::quiet_NaN()}) {
      value = wrong;
      EXPECT_THROW((void)operands.check(true), std::runtime_error) << wrong;
    }
    value = right;
    EXPECT_NO_THROW((void)operands.check(true));
  }

  BatchStorage storage{Queue("cpu", {.threads = 1})};
};

TEST_F(BatchedChecks, OneWrongElementOfTheFirstOrLastResultIsCaught) {
  for (const char type : {'d', 'z'}) {
    for (const Routine routine : {Routine::getrf, Routine::getrs, Routine::potrf, Routine::geqrf, Routine::gemm,
                                  Routine::trsm, Routine::getrf_and_solves}) {
      const Workload work{.type = type, .routine = routine, .count = 600, .order = 7};
      SCOPED_TRACE(work.name());
      const Operands operands = computed(work);
      const Arrays& arrays = operands.arrays();
      Words result = arrays.b.size() > 0 ? arrays.b : arrays.a;
      if (routine == Routine::gemm) result = arrays.result;
      for (const Index position : {Index{0}, Index{5}, (result.size() / 2) - 1}) {
        expect_caught(operands, doubles(result)[position]);
      }
      if (routine == Routine::geqrf) expect_caught(operands, doubles(arrays.result)[0]);
    }
  }
}

TEST_F(BatchedChecks, AWrongPivotOrInfoIsCaught) {
  const Operands operands = computed({.count = 600, .order = 7});
  std::int32_t& pivot = operands.arrays().pivots.data().raw()[0];
  const std::int32_t right = pivot;
  for (const std::int32_t wrong : {0, 8, (right % 7) + 1}) {
    pivot = wrong;
    EXPECT_THROW((void)operands.check(true), std::runtime_error) << wrong;
  }
  pivot = right;
  operands.arrays().info.data().raw()[123] = 2;
  EXPECT_THROW((void)operands.check(true), std::runtime_error);
  EXPECT_NO_THROW((void)operands.check(false));
}

TEST_F(BatchedChecks, DoingNothingIsCaught) {
  for (const Routine routine :
       {Routine::getrf, Routine::getrs, Routine::potrf, Routine::geqrf, Routine::gemm, Routine::trsm}) {
    const Operands operands = computed({.type = 's', .routine = routine, .count = 20, .order = 9, .varying = true});
    operands.spoil_results();
    operands.restore_input();
    EXPECT_THROW((void)operands.check(false), std::runtime_error);
  }
}

TEST(BatchedErrors, ExactFactorsWithoutPivotingOrOrthogonalityFail) {
  const std::int32_t no_swaps[] = {1, 2};
  EXPECT_LT(lu_error({2, {2, 1, 2, 4}}, {2, {2, 0.5, 2, 3}}, no_swaps), 1e-15);
  EXPECT_GT(lu_error({2, {1, 2, 2, 7}}, {2, {1, 2, 2, 3}}, no_swaps), 1);
  EXPECT_LT(qr_error({1, {1}}, {1, {-1}}, {2}), 1e-15);
  EXPECT_GT(qr_error({1, {1}}, {1, {2}}, {0.5}), 0.1);
}

TEST(BatchedVerdicts, EachDemandHasItsBound) {
  EXPECT_TRUE(never_behind.met({}, 1.04, 1));
  EXPECT_FALSE(never_behind.met({}, 1.06, 1));
  EXPECT_TRUE(never_behind.met({}, 0.0069, 0.005));
  EXPECT_FALSE(never_behind.met({}, 0.0071, 0.005));
  EXPECT_TRUE(integrator_lead.met({}, 1, 1.51));
  EXPECT_FALSE(integrator_lead.met({}, 1, 1.49));
  EXPECT_TRUE(cpu_lead.met({.order = 16}, 1, 3.1));
  EXPECT_FALSE(cpu_lead.met({.order = 16}, 1, 2.9));
  EXPECT_TRUE(cpu_lead.met({.order = 128}, 1, 1.01));
  EXPECT_FALSE(cpu_lead.met({.order = 128}, 1, 0.99));
}

TEST(BatchedVerdicts, TheSummaryNamesWhatFallsShort) {
  std::vector<SweptCase> cases;
  for (Index order = 1; order <= 9; ++order) cases.push_back({{.count = 10, .order = order}, 1, 2.0});
  std::ostringstream out;
  EXPECT_TRUE(summarize(out, "sweep", never_behind, cases));

  for (const auto spoil :
       {+[](SweptCase& item) { item.peer_milliseconds.reset(); }, +[](SweptCase& item) { item.failure = "wrong"; }}) {
    std::vector<SweptCase> spoiled = cases;
    spoil(spoiled[4]);
    EXPECT_FALSE(summarize(out, "sweep", never_behind, spoiled));
  }

  cases[2].milliseconds = 4;
  cases[3].milliseconds = 8;
  cases[7].milliseconds = 2.5;
  EXPECT_FALSE(summarize(out, "sweep", never_behind, cases));
  EXPECT_NE(out.str().find("median 2.00, worst 0.25 at 4. Short: 3-4 (0.25) 8 (0.80)."), std::string::npos)
      << out.str();
}

}  // namespace
}  // namespace gabbro::bench
