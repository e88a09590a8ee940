// The checks of the dense cases must refuse a result that is slightly wrong, wherever the fault lies.
#include <gtest/gtest.h>

#include "dense/operands.hpp"

namespace gabbro::bench {
namespace {

double& element(const gabbro_address& data, Index k) { return Pointer<double>(data).raw()[k]; }

class DenseChecks : public testing::Test {
 protected:
  // Each place is an element of the chosen result, counted in doubles.
  template <class View>
  void expect_refusals(const std::string& name, View DenseArrays::* result, const std::vector<Index>& places) {
    const DenseWork work = DenseWork::parse(name).value();
    const DenseOperands operands(queue, work);
    const DenseArrays& arrays = operands.arrays();
    operands.restore_input();
    operands.spoil_results();
    EXPECT_THROW(check_dense(reader, work, arrays), std::runtime_error) << name << " has not run";
    EXPECT_EQ(operands.run_library().empty(), !work.solves());
    for (const Index place : places) {
      ASSERT_LT(check_dense(reader, work, arrays), 1e-14) << name;
      double& value = element((arrays.*result).data, place);
      const double right = value;
      for (const double wrong : {right + 1e-8, std::numeric_limits<double>::quiet_NaN()}) {
        value = wrong;
        EXPECT_THROW(check_dense(reader, work, arrays), std::runtime_error) << name << ", element " << place;
      }
      value = right;
    }
  }

  Queue queue{"cpu"};
  PanelReader reader{queue, 4000};  // Several panels.
};

TEST_F(DenseChecks, RefuseWrongFactorsAndProducts) {
  for (const char* name : {"dgetrf/40", "dgeqrf/40", "dgemm/40"}) {
    expect_refusals(name, &DenseArrays::result, {0, 39, 830, 1560, 1599});
  }
  expect_refusals("dpotrf/40", &DenseArrays::result, {0, 39, 830, 1599});
  for (const char* name : {"zgetrf/40", "zpotrf/40", "zgeqrf/50x40"}) expect_refusals(name, &DenseArrays::result, {79});
  expect_refusals("dgeqrf/50x40", &DenseArrays::tau, {0, 39});
}

TEST_F(DenseChecks, RefuseWrongSolutions) {
  for (const char* name : {"lstsq/300x40", "refined-solve/40"}) expect_refusals(name, &DenseArrays::x, {0, 39});
}

}  // namespace
}  // namespace gabbro::bench
