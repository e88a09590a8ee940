// Which library is used, what the doctor says of it, and what it is told.
#include <gabbro/doctor.hpp>
#include <thread>

#include "blas/samples.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl {
namespace {

Finding finding_with(const std::string& blas) {
  const test::ScopedVariable chosen("GABBRO_BLAS", blas);
  return doctor({{Topic::library}, "cpu"}).findings.at(0);
}

bool has(const std::string& words, const std::string& part) { return words.find(part) != std::string::npos; }

void square(Queue& queue, Index order) {
  const Sample<double> a(queue, order, order);
  const Sample<double> c(queue, order, order);
  multiply(queue, a.view(), a.view(), c.view());
}

TEST(BlasChoice, TheDoctorGivesTheFileAndTheWidthOfItsIntegers) {
  EXPECT_PRED2(has, finding_with(MOCK_BLAS_32).detail, "32-bit integers, without LAPACK");
  const Finding wide = finding_with(MOCK_BLAS_64);
  EXPECT_EQ(wide.health, Health::ok);
  EXPECT_PRED2(has, wide.detail, "64-bit integers");
  EXPECT_PRED2(has, wide.detail, "looked for " MOCK_BLAS_64 ", as GABBRO_BLAS says");
  EXPECT_PRED2(has, finding_with("auto").detail, "looked for ");
  EXPECT_EQ(finding_with("builtin").detail, "not used, as GABBRO_BLAS says");
}

TEST(BlasChoice, ANamedLibraryThatIsAbsentOrWrongFailsLargeCallsOnly) {
  const std::vector<std::pair<std::string, std::string>> faults{{"no-such-blas", "no-such-blas"},
#ifdef __GLIBC__
                                                                {"libm.so.6", "libm.so.6 lacks sgemm"},
#endif
                                                                {MOCK_BLAS_WRONG, "computes cgemm wrongly"}};
  for (const auto& [name, fault] : faults) {
    const Finding finding = finding_with(name);
    EXPECT_EQ(finding.health, Health::failed);
    EXPECT_PRED2(has, finding.advice, fault);
    const auto queue = queue_with(name);
    try {
      square(*queue, 130);
      ADD_FAILURE() << name << " was used";
    } catch (const Error& error) {
      EXPECT_PRED2(has, error.what(), "GABBRO_BLAS");
      EXPECT_PRED2(has, error.what(), fault);
    }
    EXPECT_NO_THROW(square(*queue, 40));
  }
}

TEST(BlasChoice, ALibraryGetsTheQueuesThreadsAndThenItsOwnAgain) {
  const SharedLibrary mock(nullptr, {MOCK_BLAS_64});
  const auto ask = [&](const char* name) { return reinterpret_cast<int (*)()>(mock.symbol(name))(); };
  for (const int threads : {1, 3}) {
    square(*queue_with(MOCK_BLAS_64, threads), 130);
    EXPECT_EQ(ask("mock_threads_in_last_call"), threads);
    EXPECT_EQ(ask("openblas_get_num_threads64_"), 7);
  }

  std::vector<std::unique_ptr<Queue>> queues;
  for (const int threads : {1, 2, 3, 4}) queues.push_back(queue_with(MOCK_BLAS_64, threads));
  std::vector<std::thread> callers;
  callers.reserve(queues.size());
  for (const auto& queue : queues) callers.emplace_back([&queue] { square(*queue, 130); });
  for (std::thread& caller : callers) caller.join();
  EXPECT_EQ(ask("openblas_get_num_threads64_"), 7);
}

}  // namespace
}  // namespace gabbro::impl
