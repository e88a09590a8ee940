// What OpenCL lets a driver do, though PoCL does not: abort work that it accepted, and be a lesser device. And forks.
#include <sys/wait.h>
#include <unistd.h>

#include <optional>

#include "user_context.hpp"

namespace gabbro::test {
namespace {

using AbortedWork = Mocked;

TEST_F(AbortedWork, FailsTheNextWaitAndEachLaterOne) {
  const auto work = [](const Queue& queue) {
    Vector<float> x(queue, Floats{1, 2, 3});
    const Vector<float> zeros(queue, 3, 0);
    queue.wait(queue.record());
    blas::axpy(queue, 2, Vector<float>(x), x);
    return x.to_host();
  };
  const std::map<cl_command_type, std::string> calls{
      {CL_COMMAND_WRITE_BUFFER, "clEnqueueWriteBuffer"}, {CL_COMMAND_READ_BUFFER, "clEnqueueReadBuffer"},
      {CL_COMMAND_COPY_BUFFER, "clEnqueueCopyBuffer"},   {CL_COMMAND_FILL_BUFFER, "clEnqueueFillBuffer"},
      {CL_COMMAND_BARRIER, "clEnqueueBarrier"},          {CL_COMMAND_NDRANGE_KERNEL, "clEnqueueNDRangeKernel"}};
  for (const auto& [type, call] : calls) {
    const Queue queue("opencl:0");
    mock().aborted_commands = type;
    EXPECT_TRUE(refused(Status::device_failure, {"opencl:0", call, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "lost"},
                        [&] { return work(queue); }));
    mock() = {};
    EXPECT_TRUE(refused(Status::device_failure, {call, "lost"}, [&] { queue.finish(); }));
    EXPECT_EQ(work(Queue("opencl:0")), (Floats{3, 6, 9}));
  }
}

TEST_F(AbortedWork, FailsAnEventLongAfter) {
  const Queue queue("opencl:0");
  mock().aborted_commands = CL_COMMAND_NDRANGE_KERNEL;
  const Vector<float> x(queue, 10, 3);
  for (int round = 0; round < 200; ++round) const Vector<float> zeros(queue, 10, 0);
  EXPECT_TRUE(refused(Status::device_failure, {"clEnqueueNDRangeKernel"}, [&] { queue.record().finish(); }));
}

// An adopted context is described anew, and so shows the mock's present answers.
class LesserDevice : public Mocked {
 protected:
  LesserDevice() {
    mock() = {};
    static_cast<void>(devices());
  }
  void TearDown() override { mock() = {}; }

  template <class T>
  static void answer(cl_device_info query, const T& value) {
    mock().device_answers[query].assign(reinterpret_cast<const char*>(&value), sizeof value);
  }

  static testing::AssertionResult unusable(const std::string& why) {
    return refused(Status::unsupported, {"opencl:0", why}, [] { return UserContext().adopted(); });
  }
};

TEST_F(LesserDevice, OfTheEmbeddedProfileNeedsWideIntegersAndIeeeArithmetic) {
  answer(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
  EXPECT_TRUE(unusable("64-bit integers"));
  answer(CL_DEVICE_EXTENSIONS, "cles_khr_int64");
  answer<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST);
  EXPECT_TRUE(unusable("NaN"));
  answer<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO | CL_FP_INF_NAN);
  EXPECT_TRUE(unusable("rounding to nearest"));
  answer<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  EXPECT_NO_THROW(static_cast<void>(UserContext().adopted()));
}

TEST_F(LesserDevice, OfPocl5OrLaterIsUnusableIfItIsAProcessor) {
  for (const char* release : {"5.0+debian", "7.1", "10.0"}) {
    mock().driver_version = release;
    EXPECT_TRUE(unusable("PoCL 5 or later")) << release;
  }
  answer<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
  EXPECT_NO_THROW(static_cast<void>(UserContext().adopted()));
}

TEST_F(LesserDevice, OfAnotherDriverIsUsableWhateverItsRelease) {
  mock().driver_version = "2024.1";
  answer(CL_DEVICE_VERSION, "OpenCL 3.0 (Build 0)");
  EXPECT_NO_THROW(static_cast<void>(UserContext().adopted()));
}

TEST_F(LesserDevice, OfAnotherByteOrderIsUnusable) {
  answer<cl_bool>(CL_DEVICE_ENDIAN_LITTLE, CL_FALSE);
  EXPECT_TRUE(unusable("byte order"));
}

TEST_F(LesserDevice, With32BitAddressesGetsNoBufferBeyondThem) {
  answer<cl_uint>(CL_DEVICE_ADDRESS_BITS, 32);
  mock().max_alloc_bytes = cl_ulong{6} << 30;
  EXPECT_EQ(UserContext().adopted().device().max_alloc_bytes, (Index{4} << 30) - 1);
}

using ForkedChild = Mocked;

TEST_F(ForkedChild, IsRefusedTheDriverAndTakesTheCpu) {
  std::optional<Queue> queue("opencl:0");
  ASSERT_TRUE(fills(*queue));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const bool clear = refused(Status::no_device, {"opencl:0", "fork"}, [&] { return fills(*queue); }) &&
                       refused(Status::no_device, {"opencl:1", "fork"}, [] { return Queue("opencl:1"); });
    queue.reset();
    const Queue best("auto", {.single_precision = true});
    _exit(clear && best.device().id == "cpu" && best.note().find("fork") != std::string::npos && fills(best) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(fills(*queue));
}

}  // namespace
}  // namespace gabbro::test
