// Sharing streams, memory and contexts with a caller who uses CUDA too.
#include <gtest/gtest.h>

#ifndef GABBRO_TEST_CUDA_DRIVER
TEST(CudaInterop, NeedsTheToolkit) { GTEST_SKIP() << "built without cuda.h and dlopen"; }
#else

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

#include "support/cuda_fixture.hpp"

namespace gabbro::test {
namespace {

using CudaInterop = OnCuda;

CUdeviceptr device_pointer(Pointer<double> pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer.address().handle) + pointer.address().offset;
}

// Makes, uses and releases one of each thing that the back end has.
double use_everything(const Queue& queue) {
  const PinnedArray<double> pinned(queue, 8);
  const Event start = queue.record();
  const Vector<double> x(queue, 1000, 2.0);
  queue.wait(start);
  static_cast<void>(queue.record().seconds_since(start));
  return dot(x, x).value();
}

TEST_F(CudaInterop, WorkFollowsInputThatTheAdoptedStreamProducesLate) {
  constexpr Index n = 5000;
  const Queue queue = adopt();
  EXPECT_EQ(queue.native(), stream);
  Vector<double> x(queue, n, 0.0);
  Vector<double> y(queue, n, 1.0);
  PinnedArray<double> input(queue, n);
  PinnedArray<double> output(queue, n);
  std::ranges::fill(input, -1.0);
  blas::axpy(queue, 2.0, x, y);  // Loading the kernel might wait for the stream.
  queue.finish();

  const auto produce = [](void* target) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    std::ranges::fill(*static_cast<PinnedArray<double>*>(target), 3.0);
  };
  CU(cuLaunchHostFunc, stream, produce, &input);
  CU(cuMemcpyHtoDAsync_v2, device_pointer(x.data()), input.data(), n * sizeof(double), stream);
  blas::axpy(queue, 2.0, x, y);
  CU(cuMemcpyDtoHAsync_v2, output.data(), device_pointer(y.data()), n * sizeof(double), stream);
  CU(cuStreamSynchronize, stream);
  EXPECT_EQ(std::ranges::count(output, 7.0), n);
}

TEST_F(CudaInterop, AnAdoptedStreamOutlivesItsQueue) {
  EXPECT_EQ(use_everything(adopt()), 4000);
  EXPECT_EQ(DRIVER(cuStreamSynchronize)(stream), CUDA_SUCCESS);
  EXPECT_EQ(use_everything(adopt()), 4000);
}

TEST_F(CudaInterop, TheDefaultStreamsCanBeAdopted) {
  for (CUstream handle : {CUstream{}, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}) {
    const auto work = [&] { return use_everything(Queue::adopt_cuda(handle, ordinal)); };
    EXPECT_EQ(std::async(std::launch::async, work).get(), 4000) << "handle " << handle;
  }
}

TEST_F(CudaInterop, WrappedMemoryIsUsedInPlaceAndWithinItsBounds) {
  constexpr Index n = 1001;
  std::vector<double> host = whole_numbers(2 * n + 2);
  const std::size_t bytes = host.size() * sizeof(double);
  CUdeviceptr memory = 0;
  CU(cuMemAlloc_v2, &memory, bytes);
  CU(cuMemcpyHtoDAsync_v2, memory, host.data(), bytes, stream);

  const Queue queue = adopt();
  auto* const first = reinterpret_cast<double*>(memory);  // NOLINT(performance-no-int-to-ptr)
  const VectorView<const double> x(queue.wrap(first + 1), n);
  const VectorView<double> y(queue.wrap(first) + (1 + n), n);
  blas::axpy(queue, 3.0, x, y);
  EXPECT_EQ(queue.pool_usage().peak_bytes, 0);

  std::vector<double> result(host.size());
  CU(cuMemcpyDtoHAsync_v2, result.data(), memory, bytes, stream);
  CU(cuStreamSynchronize, stream);
  CU(cuMemFree_v2, memory);
  for (Index i = 1; i <= n; ++i) host[n + i] += 3 * host[i];
  EXPECT_EQ(result, host);
}

TEST_F(CudaInterop, AThreadWithoutAContextIsLeftWithoutOne) {
  const auto work = [] {
    EXPECT_EQ(use_everything(fresh_queue()), 4000);
    return current_context();
  };
  EXPECT_EQ(std::async(std::launch::async, work).get(), nullptr);
}

TEST_F(CudaInterop, TheCallersOwnContextStaysCurrentAndItsStreamsAreRefused) {
  CUcontext primary = current_context();
  CUdevice device = 0;
  CUcontext own = nullptr;
  CUstream foreign = nullptr;
  CU(cuDeviceGet, &device, ordinal);
  CU(cuCtxCreate_v2, &own, 0, device);
  CU(cuStreamCreate, &foreign, CU_STREAM_NON_BLOCKING);

  EXPECT_EQ(use_everything(fresh_queue()), 4000);
  EXPECT_EQ(current_context(), own);
  EXPECT_TRUE(refused(Status::invalid_argument, {"primary context", "cuda:"},
                      [&] { static_cast<void>(Queue::adopt_cuda(foreign, ordinal)); }));
  EXPECT_EQ(current_context(), own);

  CU(cuStreamDestroy_v2, foreign);
  CU(cuCtxDestroy_v2, own);
  EXPECT_EQ(current_context(), primary);
}

TEST_F(CudaInterop, AnOrdinalWithoutADeviceIsRefused) {
  EXPECT_TRUE(refused(Status::no_device, {"cuda:999"}, [&] { static_cast<void>(Queue::adopt_cuda(stream, 999)); }));
}

}  // namespace
}  // namespace gabbro::test

#endif
