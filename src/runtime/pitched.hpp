// Copies of a matrix's block to and from the host, which the streams of CUDA and OpenCL offer besides Stream's.
#pragma once

#include <gabbro/view.hpp>

namespace gabbro::impl {

// Runs of `bytes` bytes, whose starts lie a pitch apart. Both pitches are at least `bytes`.
struct Lines {
  Index count;
  Index bytes;
  Index host_pitch;
  Index device_pitch;
};

class PitchedCopies {
 public:
  virtual ~PitchedCopies() = default;

  virtual void upload_lines(const void* from, gabbro_address to, const Lines& lines) = 0;
  virtual void download_lines(gabbro_address from, void* to, const Lines& lines) = 0;

  // Whether this host memory is known to cross faster by way of a pinned block.
  [[nodiscard]] virtual bool needs_staging(const void* host) = 0;
};

}  // namespace gabbro::impl
