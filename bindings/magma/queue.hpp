// MAGMA's queue: one of Gabbro's, on a stream that is ordered with the null stream or on the caller's.
#pragma once

#include <gabbro/memory.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "magma/driver.hpp"

namespace gabbro::magma {

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};

template <class T, auto release>
using Handle = std::unique_ptr<T, Releaser<release>>;

using Buffer = Handle<gabbro_buffer, gabbro_buffer_release>;

}  // namespace gabbro::magma

struct magma_queue {
  magma_queue(int on_device, gabbro::magma::Stream on_stream);

  [[nodiscard]] bool capturing() const;

  // Waits for the queue, and reports the problems that batched routines have refused since the last wait.
  void finish();

  // For a routine that has no way to return `info`: notes it on the device, for finish().
  void watch(const char* routine, gabbro_vector_view info);

  // Keeps what an upload reads until that is over.
  const void* keep(std::vector<std::uintptr_t> table);

  int device;
  gabbro::magma::Stream stream;
  bool owns_stream = false;
  cublasContext* cublas = nullptr;
  cusparseContext* cusparse = nullptr;
  gabbro::magma::Handle<gabbro_queue, gabbro_queue_release> handle;
  std::recursive_mutex mutex;

 private:
  gabbro::magma::Buffer verdicts_;  // For each watched call, how many problems it refused, and the first.
  std::vector<const char*> watched_;
  std::vector<std::vector<std::uintptr_t>> kept_;
  std::vector<std::vector<std::uintptr_t>> kept_for_graphs_;
  std::size_t kept_entries_ = 0;
};

namespace gabbro::magma {

// A queue on the current device's null stream, for a routine that is given none.
std::unique_ptr<magma_queue> borrow_queue();
void return_queue(std::unique_ptr<magma_queue> queue) noexcept;

// Frees the workspace of those queues.
void release_idle_queues();

}  // namespace gabbro::magma
