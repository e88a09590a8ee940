// The checks of the spectral cases must refuse a result that is slightly wrong, wherever the fault lies.
#include <gtest/gtest.h>

#include "spectral/operands.hpp"

namespace gabbro::bench {
namespace {

template <class View>
double* doubles(const View& view) {
  return Pointer<double>(view.data).raw();
}

class Computed {
 public:
  explicit Computed(const std::string& name) : work_(SpectralWork::parse(name).value()), operands_(queue_, work_) {
    operands_.spoil_results();
    EXPECT_NE(fault(), "") << name << " has not run";
    operands_.run_library();
    EXPECT_EQ(fault(), "") << name;
  }

  [[nodiscard]] const SpectralArrays& arrays() const { return operands_.arrays(); }

  std::string fault() {
    try {
      check_spectral(reader_, work_, arrays());
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  void expect_refusals(double* result, std::initializer_list<Index> places) {
    for (const Index place : places) {
      const double right = result[place];
      for (const double wrong : {right + 1e-9, std::numeric_limits<double>::quiet_NaN()}) {
        result[place] = wrong;
        EXPECT_NE(fault(), "") << "element " << place;
      }
      result[place] = right;
    }
    EXPECT_EQ(fault(), "");
  }

 private:
  Queue queue_{"cpu"};
  PanelReader reader_{queue_, 4000};  // Several panels.
  SpectralWork work_;
  SpectralOperands operands_;
};

TEST(SpectralChecks, RefuseWrongValuesAndVectors) {
  for (const char* name : {"dsyev/40", "dsyev-batched/16x10", "dgesvd/40", "dgesvd-deficient/50x40", "dgeev/40"}) {
    SCOPED_TRACE(name);
    Computed result(name);
    result.expect_refusals(doubles(result.arrays().values), {0, 17, 39});
    result.expect_refusals(doubles(result.arrays().right), {0, 39, 830, 1599});
    if (result.arrays().left.cols > 0) result.expect_refusals(doubles(result.arrays().left), {0, 1599});
  }
}

// Each of these leaves the residual as it was.
TEST(SpectralChecks, RefuseAVectorOfZerosAndAPairGivenTwice) {
  for (const std::string name : {"dsyev/40", "dgeev/40"}) {
    const bool general = name == "dgeev/40";
    const Index parts = general ? 2 : 1;
    Computed zeros(name);
    std::fill_n(doubles(zeros.arrays().right), 40 * parts, 0);
    EXPECT_NE(zeros.fault().find(general ? "length" : "orthogonality"), std::string::npos) << name;

    Computed twice(name);
    double* const values = doubles(twice.arrays().values);
    double* const vectors = doubles(twice.arrays().right);
    std::copy_n(values, parts, values + parts);
    std::copy_n(vectors, 40 * parts, vectors + 40 * parts);
    EXPECT_NE(twice.fault().find(general ? "trace" : "orthogonality"), std::string::npos) << name;
  }
}

}  // namespace
}  // namespace gabbro::bench
