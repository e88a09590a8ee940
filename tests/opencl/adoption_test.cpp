// The caller's own queues and buffers.
#include <atomic>
#include <chrono>
#include <thread>

#include "user_context.hpp"

namespace gabbro::test {
namespace {

class Adoption : public Mocked {
 protected:
  [[nodiscard]] VectorView<float> wrap(const Shared<cl_mem>& buffer, Index first, Index size, Index stride = 1) const {
    return {queue.wrap_opencl<float>(buffer.get(), first), size, stride};
  }

  [[nodiscard]] Floats read(const Shared<cl_mem>& buffer, std::size_t size) const {
    Floats values(size);
    clEnqueueReadBuffer(native.get(), buffer.get(), CL_TRUE, 0, size * sizeof(float), values.data(), 0, nullptr,
                        nullptr);
    return values;
  }

  UserContext context;
  Shared<cl_command_queue> native = context.queue();
  Queue queue = Queue::adopt_opencl(native.get());
};

TEST_F(Adoption, WorksInPlaceOnTheCallersBufferAtAnOffset) {
  const auto buffer = context.buffer({1, 2, 3, 4, 5, 6});
  blas::axpy(queue, 10, wrap(buffer, 5, 2, -1), wrap(buffer, 1, 2));
  EXPECT_EQ(queue.native(), native.get());
  EXPECT_EQ(read(buffer, 6), (Floats{1, 62, 53, 4, 5, 6}));
  EXPECT_TRUE(
      refused(Status::invalid_argument, {"before the start"}, [&] { blas::scal(queue, 2, wrap(buffer, 1, 3, -1)); }));
}

// Mesa 22's rusticl does so once the commands have been flushed. The caller's event holds them up meanwhile.
TEST_F(Adoption, AWaitOutlastsADriverThatFinishesEarly) {
  Vector<float> x(queue, {1, 2, 3});
  blas::scal(queue, 2, x);
  const Shared<cl_event> gate(clCreateUserEvent(context.get(), nullptr), clReleaseEvent);
  cl_event awaited = gate.get();
  ASSERT_EQ(clEnqueueBarrierWithWaitList(native.get(), 1, &awaited, nullptr), CL_SUCCESS);
  blas::scal(queue, 2, x);

  mock().finish_only_flushes = true;
  std::atomic<bool> opened = false;
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    opened = true;
    clSetUserEventStatus(awaited, CL_COMPLETE);
  });
  queue.finish();
  EXPECT_TRUE(opened);
  opener.join();
  EXPECT_EQ(x.to_host(), (Floats{4, 8, 12}));
}

// As docs/interop.md shows it. The reserve puts the vector at an offset in its buffer.
TEST_F(Adoption, TheCallersKernelRunsOnOurQueueAndVector) {
  const Queue ours("opencl");
  ours.reserve_pool(Index{1} << 20);
  const Vector<float> before(ours, 3, 7);
  Vector<float> x(ours, {1, 2, 3});
  blas::scal(ours, 2, x);

  auto* const commands = static_cast<cl_command_queue>(ours.native());
  cl_context its_context = nullptr;
  clGetCommandQueueInfo(commands, CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&its_context), nullptr);
  const char* source = "kernel void square(global float* x, long first) { x += first + get_global_id(0); *x *= *x; }";
  const Shared<cl_program> program(clCreateProgramWithSource(its_context, 1, &source, nullptr, nullptr),
                                   clReleaseProgram);
  ASSERT_EQ(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  const Shared<cl_kernel> kernel(clCreateKernel(program.get(), "square", nullptr), clReleaseKernel);

  const gabbro_address at = x.data().address();
  const cl_long first = at.offset / cl_long{sizeof(float)};
  const std::size_t size = 3;
  clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<const void*>(&at.handle));
  clSetKernelArg(kernel.get(), 1, sizeof first, &first);
  ASSERT_EQ(clEnqueueNDRangeKernel(commands, kernel.get(), 1, nullptr, &size, nullptr, 0, nullptr, nullptr),
            CL_SUCCESS);

  blas::axpy(ours, 1, before, x);
  EXPECT_EQ(x.to_host(), (Floats{11, 23, 43}));
}

TEST_F(Adoption, IsOrderedAfterInputThatIsProducedLate) {
  const auto buffer = context.buffer({0, 0});
  const Floats late{3, 4};
  cl_event gate = clCreateUserEvent(context.get(), nullptr);
  clEnqueueWriteBuffer(native.get(), buffer.get(), CL_FALSE, 0, 8, late.data(), 1, &gate, nullptr);

  // Neither adopting, working nor letting go may wait: the gate is still shut.
  blas::scal(Queue::adopt_opencl(native.get()), 2, wrap(buffer, 0, 2));
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(read(buffer, 2), (Floats{6, 8}));
  clReleaseEvent(gate);
}

TEST_F(Adoption, NeverLaunchesOnABufferThatWasReplaced) {
  for (int round = 0; round < 20; ++round) {
    const auto value = static_cast<float>(round);
    const auto buffer = context.buffer({value});
    blas::scal(queue, 1 + round / 2, wrap(buffer, 0, 1));
    const int expected = round * (1 + round / 2);
    ASSERT_EQ(read(buffer, 1).front(), expected);
  }
}

TEST_F(Adoption, QueuesOfOneContextAndDeviceShareBuffersAndPrograms) {
  const Vector<float> x(queue, 2, 5);
  queue.finish();
  const Queue sibling = context.adopted();
  const int builds = mock().source_builds;
  EXPECT_EQ(to_host(sibling, x), (Floats{5, 5}));
  EXPECT_TRUE(fills(sibling));
  EXPECT_EQ(mock().source_builds, builds);

  EXPECT_TRUE(
      refused(Status::invalid_argument, {"opencl:0", "opencl:1"}, [&] { return to_host(context.adopted(1), x); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"your context"}, [&] { return to_host(Queue("opencl:0"), x); }));
}

TEST_F(Adoption, AQueueOfOursGivesOurOwnDevice) {
  const Queue ours("opencl:1");
  EXPECT_EQ(gabbro_queue_device(Queue::adopt_opencl(ours.native()).handle()), gabbro_queue_device(ours.handle()));
}

TEST_F(Adoption, GivesBackEveryReferenceThatItTook) {
  const UserContext other;
  const auto references = [&] {
    cl_uint count = 0;
    clGetContextInfo(other.get(), CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  const cl_uint before = references();
  {
    const Queue adopted = other.adopted();
    const auto x = Vector<float>::uninitialized(adopted, 100);
    EXPECT_GT(references(), before);
  }
  EXPECT_EQ(references(), before);
}

TEST_F(Adoption, RefusesAnOutOfOrderQueue) {
  const auto unordered = context.queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  ASSERT_NE(unordered, nullptr);
  EXPECT_TRUE(
      refused(Status::invalid_argument, {"out of order"}, [&] { return Queue::adopt_opencl(unordered.get()); }));
}

TEST_F(Adoption, EventsOrderWithoutProfilingButCannotTime) {
  const Event start = queue.record();
  const Vector<float> x(queue, 1000, 7);
  const Event end = queue.record();
  const Queue sibling = context.adopted();
  sibling.wait(end);
  EXPECT_EQ(to_host(sibling, x), Floats(1000, 7));
  EXPECT_TRUE(refused(Status::unsupported, {"CL_QUEUE_PROFILING_ENABLE"}, [&] { return end.seconds_since(start); }));
}

}  // namespace
}  // namespace gabbro::test
