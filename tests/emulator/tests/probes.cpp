// Small kernels, right and wrong, that test the emulator and the back end's launches. They are part of the emulator.
#include "emulator/tests/probes.hpp"

#include "emulator/cuda_names.hpp"
#include "runtime/cuda/intrinsics.cuh"
#include "runtime/cuda/roles.cuh"

#define PROBE(name) \
  GABBRO_ENTRY_POINT(probe_s32_##name, test::probe_max_threads, 1, ([[maybe_unused]] const test::ProbeArguments a))

namespace gabbro::impl::cuda {
namespace {

int thread() { return static_cast<int>(threadIdx.x); }
int threads() { return static_cast<int>(blockDim.x); }
int global_thread() { return static_cast<int>(blockIdx.x) * threads() + thread(); }
int* shared_ints() { return reinterpret_cast<int*>(shared_memory()); }

// Turns the threads' numbers by one place, three times. Option 1 or 2 leaves out that barrier.
PROBE(rotate) {
  int value = thread();
  for (int round = 0; round < 3; ++round) {
    shared_ints()[thread()] = value;
    if (a.option != 1) __syncthreads();
    value = shared_ints()[(thread() + 1) % threads()];
    if (a.option != 2) __syncthreads();
  }
  a.out[global_thread()] = value;
}

PROBE(collective) {
  const int lane = lane_id();
  const unsigned half = lane < 16 ? 0xffffU : 0xffff0000U;
  int& out = a.out[thread()];
  if (a.option == 0) out = __shfl_sync(all_lanes, lane, 11, 8);
  if (a.option == 1) out = __shfl_up_sync(all_lanes, lane, 3, 16);
  if (a.option == 2) out = __shfl_down_sync(all_lanes, lane, 3, 16);
  if (a.option == 3) out = __shfl_xor_sync(all_lanes, lane, 8, 8);
  if (a.option == 4) out = static_cast<int>(__ballot_sync(half, lane % 2));
  if (a.option == 5) out = __any_sync(half, lane == 3 ? 1 : 0) + 2 * __all_sync(half, lane != 3 ? 1 : 0);
  if (a.option == 6) out = __syncthreads_or(thread() == 40 ? 1 : 0) + 2 * __syncthreads_or(0);
  if (a.option == 7 && thread() < 40) out = __syncthreads_count(1);
}

// Each group reports how many had arrived when it stopped waiting for all.
PROBE(meet) {
  if (thread() == 0) {
    increment_releasing(a.counter);
    while (poll_acquiring(a.counter) < gridDim.x) {
    }
    shared_ints()[0] = static_cast<int>(*a.counter);
  }
  __syncthreads();
  a.out[global_thread()] = shared_ints()[0];
}

PROBE(diverge) {
  if (lane_id() < 16) __syncwarp();
  __syncthreads();
}

// Each of two warps has a barrier of its own, which only option 1 does in a defined way.
PROBE(roles) {
  const bool defined = a.option == 1;
  if (warp_id() == 0) {
    shared_ints()[0] = 7;
    defined ? sync_roles() : __syncthreads();
  } else {
    defined ? sync_roles() : __syncthreads();
  }
  a.out[thread()] = shared_ints()[0];
}

PROBE(read_shared) { a.out[global_thread()] = shared_ints()[a.option]; }

PROBE(write_shared) { shared_ints()[a.option] = 0; }

PROBE(write_global) { a.out[a.option] = 0; }

}  // namespace
}  // namespace gabbro::impl::cuda
