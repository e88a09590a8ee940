// gabbro::magma in a program that also uses CUDA's runtime: they share memory, streams, events and graphs.
#include <cuda_runtime_api.h>
#include <magma_v2.h>

#include <cstdio>
#include <cstdlib>

#define EXPECT(holds) ((holds) ? void() : (std::printf("Line %d: %s is false\n", __LINE__, #holds), std::exit(1)))

namespace {

template <class T>
T* managed(size_t count) {
  void* memory = nullptr;
  EXPECT(cudaMallocManaged(&memory, count * sizeof(T), cudaMemAttachGlobal) == cudaSuccess);
  return static_cast<T*>(memory);
}

void memory_is_shared() {
  void* theirs = nullptr;
  void* ours = nullptr;
  EXPECT(cudaMalloc(&theirs, 64) == cudaSuccess && magma_malloc(&ours, 64) == MAGMA_SUCCESS);
  EXPECT(magma_is_devptr(theirs) == 1 && magma_is_devptr(static_cast<void*>(&ours)) == 0);
  EXPECT(magma_free(theirs) == MAGMA_SUCCESS && cudaFree(ours) == cudaSuccess);
}

void solves_in_managed_memory() {
  auto* const a = managed<double>(6);
  const double given[] = {0, 2, 4, 0, 8, 6};
  for (int i = 0; i < 6; ++i) a[i] = given[i];
  int pivots[2];
  int info = -1;
  EXPECT(magma_dgesv_gpu(2, 1, a, 2, pivots, a + 4, 2, &info) == 0 && a[4] == 3 && a[5] == 2);
  EXPECT(cudaFree(a) == cudaSuccess);
}

// As SUNDIALS solves, but captured in a graph.
void batches_run_on_a_stream_and_in_a_graph() {
  constexpr int count = 100;
  cudaStream_t stream = nullptr;
  magma_queue_t queue = nullptr;
  EXPECT(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  magma_queue_create_from_cuda(0, stream, nullptr, nullptr, &queue);
  auto* const values = managed<double>(size_t{2} * count);
  auto* const integers = managed<int>(size_t{2} * count);
  auto** const matrices = managed<double*>(size_t{2} * count);
  auto** const pivots = managed<int*>(count);
  for (int k = 0; k < 2 * count; ++k) values[k] = k < count ? 2 : 64;
  magma_dset_pointer(matrices, values, 1, 0, 0, 1, count, queue);
  magma_iset_pointer(pivots, integers, 1, 0, 0, 1, count, queue);
  EXPECT(magma_dgetrf_batched(1, 1, matrices, 1, pivots, integers + count, count, queue) == 0);
  const auto solve = [&] {
    magma_dset_pointer(matrices + count, values + count, 1, 0, 0, 1, count, queue);
    EXPECT(magma_dgetrs_batched(MagmaNoTrans, 1, 1, matrices, 1, pivots, matrices + count, 1, count, queue) == 0);
  };
  solve();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  EXPECT(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal) == cudaSuccess);
  solve();
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
  EXPECT(cudaGraphInstantiateWithFlags(&executable, graph, 0) == cudaSuccess);

  magma_event_t events[2];
  for (magma_event_t& event : events) {
    magma_event_create(&event);
    EXPECT(cudaGraphLaunch(executable, stream) == cudaSuccess);
    magma_event_record(event, queue);
  }
  magma_queue_sync(queue);
  float milliseconds = -1;
  EXPECT(cudaEventElapsedTime(&milliseconds, events[0], events[1]) == cudaSuccess && milliseconds >= 0);
  for (int k = 0; k < count; ++k) EXPECT(values[count + k] == 8);
  EXPECT(cudaGraphExecDestroy(executable) == cudaSuccess && cudaGraphDestroy(graph) == cudaSuccess);
  magma_queue_destroy(queue);
}

}  // namespace

int main() {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
    std::puts("Skipped: CUDA's runtime finds no card.");
    return 77;
  }
  EXPECT(magma_init() == MAGMA_SUCCESS);
  memory_is_shared();
  solves_in_managed_memory();
  batches_run_on_a_stream_and_in_a_graph();
  std::puts("Memory, streams, events and graphs are shared with CUDA's runtime.");
  return magma_finalize();
}
