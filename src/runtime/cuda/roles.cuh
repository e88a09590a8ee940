// For a group whose warps have roles, and so run different code.
#pragma once

namespace gabbro::impl::cuda {

// A barrier that the group's threads may reach at different places, for which __syncthreads is undefined.
__device__ __forceinline__ void sync_roles() {
#ifdef GABBRO_EMULATED
  emulator::barrier(false, {});
#else
  __barrier_sync(0);
#endif
}

}  // namespace gabbro::impl::cuda
