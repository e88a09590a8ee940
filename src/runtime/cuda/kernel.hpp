// A loaded kernel, with what one stream has learnt about it.
#pragma once

#include <string>
#include <vector>

#include "runtime/cuda/device.hpp"

namespace gabbro::impl::cuda {

std::string entry_point(const KernelId& kernel);

class LoadedKernel {
 public:
  LoadedKernel(CudaDevice& device, const KernelId& id);

  void launch(StreamHandle stream, const Grid& grid, std::span<const KernelArgument> arguments);
  [[nodiscard]] Index resident_groups(const Grid& grid);

 private:
  struct Shape {
    int threads;
    Index shared_bytes;
    bool operator==(const Shape&) const = default;
  };
  struct Residency {
    Shape shape;
    Index groups;
  };

  [[nodiscard]] Shape shape_of(const Grid& grid) const;
  [[nodiscard]] bool fits(Shape shape) const;
  void allow_shared(Index bytes);

  CudaDevice& device_;
  const KernelId& id_;
  Function function_;
  int max_threads_ = 0;
  int max_shared_bytes_ = 0;
  int allowed_shared_bytes_ = 0;
  std::vector<Residency> residencies_;
};

}  // namespace gabbro::impl::cuda
