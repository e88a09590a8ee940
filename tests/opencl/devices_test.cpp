// Several platforms, weak devices and failing drivers.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "support/environment.hpp"
#include "user_context.hpp"

namespace gabbro::test {
namespace {

using Devices = Mocked;

// Devices are looked for once in a process, so these tests each get a new one.
class DiscoveryDeathTest : public Mocked {
 protected:
  DiscoveryDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  [[noreturn]] static void print_absence() {
    std::cerr << absence(Backend::opencl);
    const bool clear = refused(Status::no_device, {absence(Backend::opencl)}, [] { return Queue("opencl"); });
    std::_Exit(clear && Queue("auto").device().id == "cpu" ? 0 : 1);
  }
};

TEST_F(DiscoveryDeathTest, AMissingLoaderIsNamed) {
  const ScopedVariable loader("GABBRO_OPENCL_LOADER", MOCK_LOADER ".absent");
  EXPECT_EXIT(print_absence(), testing::ExitedWithCode(0), "did not open.*\\.absent.*GABBRO_OPENCL_LOADER");
}

TEST_F(DiscoveryDeathTest, EachPlatformWithoutDevicesSaysWhy) {
  mock().hide_working_platform = true;
  EXPECT_EXIT(print_absence(), testing::ExitedWithCode(0), "Empty: it has no devices.*Broken: .*CL_OUT_OF_HOST_MEMORY");
}

TEST_F(DiscoveryDeathTest, ABadGroupSizeIsNamed) {
  const ScopedVariable size("GABBRO_OPENCL_GROUP_SIZE", "48");
  EXPECT_EXIT(print_absence(), testing::ExitedWithCode(0), "GABBRO_OPENCL_GROUP_SIZE");
}

TEST_F(DiscoveryDeathTest, TheCpuNeedsNoDriver) {
  EXPECT_EXIT(std::_Exit(fills(Queue("cpu")) ? mock().platform_queries : 1), testing::ExitedWithCode(0), "");
}

TEST_F(Devices, AreAllListedPastEmptyAndBrokenPlatformsAndEachComputes) {
  ASSERT_EQ(devices().size(), 5);
  EXPECT_EQ(absence(Backend::opencl), "");
  for (const char* id : {"opencl:0", "opencl:1", "opencl:2"}) {
    const Vector<float> x(Queue(id), 10'000, 2);
    EXPECT_EQ(dot(x, x).value(), 40'000) << id;
  }
}

TEST_F(Devices, BelowOpenCL12AreUnusableByName) {
  EXPECT_EQ(devices().at(4).name, "Old GPU");
  EXPECT_TRUE(refused(Status::no_device, {"OpenCL 1.1", "1.2", "cpu, opencl:0, opencl:1, opencl:2"},
                      [] { return Queue("opencl:3"); }));
}

TEST_F(Devices, AreChosenByPrecisionAndKind) {
  EXPECT_EQ(Queue("auto").device().id, "cpu");
  EXPECT_EQ(Queue("auto", {.single_precision = true}).device().id, "opencl:2");
  EXPECT_EQ(Queue("opencl").device().id, "opencl:0");
  EXPECT_EQ(Queue("opencl", {.single_precision = true}).device().id, "opencl:2");
}

TEST_F(Devices, WithoutFp64RefuseDoubleAndNameThoseThatHaveIt) {
  const Queue weak("opencl:2");
  EXPECT_TRUE(refused(Status::unsupported, {"opencl:2 (Weak GPU)", "one of: cpu, opencl:0, opencl:1"},
                      [&] { return Vector<double>(weak, 1); }));
  EXPECT_TRUE(refused(Status::unsupported, {"complex float"}, [&] { return Vector<std::complex<double>>(weak, 0); }));
  EXPECT_TRUE(
      refused(Status::out_of_memory, {"400000000", "268435456"}, [&] { return Vector<float>(weak, 100'000'000); }));
  EXPECT_TRUE(fills(weak));
}

TEST_F(Devices, ReportALateLackOfMemoryAsSuchAndCarryOn) {
  const Queue queue("opencl:0");
  mock().launch_result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  EXPECT_TRUE(refused(Status::out_of_memory, {"opencl:0", "clEnqueueNDRangeKernel", "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
                      [&] { return fills(queue); }));
  mock().launch_result = -4321;
  EXPECT_TRUE(refused(Status::device_failure, {"opencl:0", "-4321"}, [&] { return fills(queue); }));
  mock() = {};
  EXPECT_TRUE(fills(queue));
}

TEST_F(Devices, RefuseAKernelThatNeedsSmallerGroupsUntilTheyAreAskedFor) {
  mock().kernel_group_limit = 8;
  EXPECT_TRUE(
      refused(Status::unsupported, {"at most 8", "GABBRO_OPENCL_GROUP_SIZE"}, [] { return fills(Queue("opencl:0")); }));
  const ScopedVariable size("GABBRO_OPENCL_GROUP_SIZE", "8");
  EXPECT_TRUE(fills(UserContext().adopted()));
}

TEST_F(Devices, RunAKernelWhoseLimitTheDriverUnderstates) {
  mock().kernel_group_limit = 8;
  mock().understate_group_limit = true;
  EXPECT_TRUE(fills(Queue("opencl:0")));
}

TEST_F(Devices, PassOnTheCompilersLog) {
  const Queue queue = UserContext().adopted();
  mock().damage_sources = true;
  EXPECT_TRUE(
      refused(Status::device_failure, {"CL_BUILD_PROGRAM_FAILURE", "no_such_type"}, [&] { return fills(queue); }));
  mock() = {};
  EXPECT_TRUE(fills(queue));
}

}  // namespace
}  // namespace gabbro::test
