// What a user is told when CUDA cannot be used.
#include <cstdlib>
#include <iostream>

#include "emulator/hooks.hpp"
#include "runtime/cuda/compatibility.hpp"
#include "support/cuda_driver.hpp"
#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

using impl::cuda::card_objection;
using impl::cuda::driver_objection;
using impl::cuda::KernelBuild;

testing::AssertionResult mentions(const std::string& message, std::initializer_list<const char*> words) {
  for (const char* word : words) {
    if (message.find(word) == std::string::npos)
      return testing::AssertionFailure() << word << " is not in: " << message;
  }
  return testing::AssertionSuccess();
}

// Discovery happens once in a process, so each of these runs in a fresh one, and is judged by what it prints.
[[noreturn]] void report_absence() {
  std::cerr << absence(Backend::cuda);
  std::_Exit(0);
}

void report_with_driver(const char* path) {
  const ScopedVariable driver("GABBRO_CUDA_DRIVER", path);
  report_absence();
}

void report_with_failure(const char* symbol, CUresult result) {
  DRIVER(gabbro_emulator_fail)(symbol, 1, result);
  report_absence();
}

[[noreturn]] void exit_with_contexts_made_by_listing() {
  const bool listed = absence(Backend::cuda).empty();
  std::_Exit(listed ? static_cast<int>(DRIVER(gabbro_emulator_calls)("cuDevicePrimaryCtxRetain")) : 100);
}

TEST(CudaDiscovery, SaysWhyThereIsNoDeviceAndWhatToDo) {
  const testing::ExitedWithCode normally(0);
  EXPECT_EXIT(report_with_driver("absent-driver.so"), normally, "absent-driver.so.*Install the driver");
  EXPECT_EXIT(report_with_failure("cuInit", CUDA_ERROR_NO_DEVICE), normally, "NO_DEVICE.*CUDA_VISIBLE_DEVICES");
  EXPECT_EXIT(report_with_failure("cuInit", CUDA_ERROR_SYSTEM_DRIVER_MISMATCH), normally, "cuInit.*restart");
  EXPECT_EXIT(report_with_failure("cuDeviceGetAttribute", CUDA_ERROR_UNKNOWN), normally,
              "cuda:0.*cuDeviceGetAttribute.*nvidia-smi");
}

// Exits with 0 if "auto" took another back end.
[[noreturn]] void report_note() {
  const Queue queue("auto");
  std::cerr << '[' << queue.note() << ']';
  std::_Exit(queue.device().backend == Backend::cuda ? 1 : 0);
}

void report_note_after(const char* symbol, CUresult result) {
  const ScopedVariable no_opencl("GABBRO_OPENCL_LOADER", "absent-loader.so");
  DRIVER(gabbro_emulator_fail)(symbol, 1, result);
  report_note();
}

TEST(CudaDiscovery, AutoSaysWhyItPassedOverACard) {
  const testing::ExitedWithCode elsewhere(0);
  EXPECT_EXIT(report_note(), testing::ExitedWithCode(1), R"(\[\])");
  EXPECT_EXIT(report_note_after("cuInit", CUDA_ERROR_NO_DEVICE), elsewhere, R"(\[\])");
  EXPECT_EXIT(report_note_after("cuInit", CUDA_ERROR_SYSTEM_NOT_READY), elsewhere,
              "CUDA was passed over.*fabricmanager");
  EXPECT_EXIT(report_note_after("cuDevicePrimaryCtxRetain", CUDA_ERROR_DEVICE_UNAVAILABLE), elsewhere,
              "cuda:0 .* was passed over: cuDevicePrimaryCtxRetain.*Another process");
  EXPECT_EXIT(report_note_after("cuStreamCreate", CUDA_ERROR_OUT_OF_MEMORY), elsewhere,
              "cuda:0 .* was passed over: cuStreamCreate.*OUT_OF_MEMORY");
}

TEST(CudaErrors, EachCodeIsGivenWithTheOperationTheDeviceAndARemedy) {
  for (int code = 1; code <= CUDA_ERROR_UNKNOWN; ++code) {
    DRIVER(gabbro_emulator_fail)("cuStreamCreate", 1, static_cast<CUresult>(code));
    const char* name = nullptr;
    DRIVER(cuGetErrorName)(static_cast<CUresult>(code), &name);
    const Diagnosis diagnosis = doctor({.topics = {Topic::check}, .device = "cuda"});
    ASSERT_FALSE(diagnosis.passed());
    const std::string& advice = diagnosis.findings.at(0).advice;
    const std::string cause = name != nullptr ? name : "CUDA error " + std::to_string(code);
    EXPECT_TRUE(mentions(advice, {"cuda:0", "cuStreamCreate failed", cause.c_str(), ". "}));
  }
  EXPECT_TRUE(doctor({.device = "cuda"}).passed());
}

TEST(CudaDiscovery, MakesNoContext) {
  EXPECT_EXIT(exit_with_contexts_made_by_listing(), testing::ExitedWithCode(0), "");
}

TEST(CudaCompatibility, ADriverServesToolkitsUpToItsMajorVersion) {
  EXPECT_EQ(driver_objection({12090, {80}}, 12000), "");
  EXPECT_EQ(driver_objection({12090, {80}}, 13000), "");
  EXPECT_TRUE(mentions(driver_objection({13000, {80}}, 12040), {"12.4", "13.0", "Update", "CUDA 12 toolkit"}));
  EXPECT_EQ(driver_objection({12000, {80}}, 11080).find("toolkit"), std::string::npos);
}

TEST(CudaCompatibility, ACardTakesCodeOfItsMajorVersionOrOlderPtx) {
  const KernelBuild build{13010, {75, 86, 100}};
  for (const int card : {75, 86, 89, 100, 103}) EXPECT_EQ(card_objection(build, 13000, card), "") << card;
  EXPECT_EQ(card_objection(build, 13010, 120), "");
  EXPECT_TRUE(mentions(card_objection(build, 13000, 120), {"12.0", "PTX", "13.1", "Update the driver"}));
  EXPECT_TRUE(mentions(card_objection(build, 13010, 80), {"8.0", "7.5, 8.6, 10.0", "80 in GABBRO_CUDA_ARCHITECTURES"}));
  EXPECT_TRUE(mentions(card_objection(build, 13010, 90), {"Rebuild with 90"}));
  EXPECT_TRUE(mentions(card_objection(build, 13010, 61), {"6.1", "CUDA 12 toolkit", "OpenCL"}));
  EXPECT_TRUE(mentions(card_objection(build, 13010, 35), {"No supported toolkit", "OpenCL"}));
}

}  // namespace
}  // namespace gabbro::test
