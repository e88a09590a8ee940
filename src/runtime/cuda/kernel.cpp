#include "runtime/cuda/kernel.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/cuda/geometry.hpp"

namespace gabbro::impl::cuda {
namespace {

constexpr std::size_t max_arguments = 64;

}  // namespace

std::string entry_point(const KernelId& kernel) {
  return text(kernel.family->name, '_', kernel.variant.name(), '_', kernel.name);
}

LoadedKernel::LoadedKernel(CudaDevice& device, const KernelId& id)
    : device_(device), id_(id), function_(device.function(id)) {
  const UncapturedScope scope(device);
  const auto attribute = [&](FunctionAttribute which) {
    int value = 0;
    device.call(device.driver().function_attribute, &value, which, function_);
    return value;
  };
  max_threads_ = attribute(FunctionAttribute::max_threads_per_block);
  max_shared_bytes_ = static_cast<int>(device.traits().shared_bytes) + portable_scratch_bytes -
                      attribute(FunctionAttribute::shared_size_bytes);
  allowed_shared_bytes_ = attribute(FunctionAttribute::max_dynamic_shared_size_bytes);
}

LoadedKernel::Shape LoadedKernel::shape_of(const Grid& grid) const {
  if (id_.tuned) return {grid.threads, grid.shared_bytes};
  return {portable_group_size, portable_scratch_bytes + grid.shared_bytes};
}

bool LoadedKernel::fits(Shape shape) const {
  return shape.threads > 0 && shape.threads <= max_threads_ && shape.shared_bytes >= 0 &&
         shape.shared_bytes <= max_shared_bytes_;
}

void LoadedKernel::allow_shared(Index bytes) {
  if (bytes <= allowed_shared_bytes_) return;
  // All streams share the limit. Each raises it to the maximum, so none can lower it under another.
  const UncapturedScope scope(device_);
  device_.call(device_.driver().set_function_attribute, function_, FunctionAttribute::max_dynamic_shared_size_bytes,
               max_shared_bytes_);
  allowed_shared_bytes_ = max_shared_bytes_;
}

void LoadedKernel::launch(StreamHandle stream, const Grid& grid, std::span<const KernelArgument> arguments) {
  const Shape shape = shape_of(grid);
  const auto description = [&] {
    return text(entry_point(id_), " with ", grid.groups, " groups of ", shape.threads, " threads and ",
                shape.shared_bytes, " bytes of shared memory");
  };
  if (!fits(shape) || grid.groups > std::numeric_limits<int>::max() || arguments.size() > max_arguments) {
    fail(Status::unsupported, device_.label(), " cannot run ", description(), ": its limits are ",
         std::numeric_limits<int>::max(), " groups, ", max_threads_, " threads, ", max_shared_bytes_, " bytes and ",
         max_arguments, " arguments.");
  }
  allow_shared(shape.shared_bytes);

  std::array<DevicePointer, max_arguments> pointers;
  std::array<void*, max_arguments> parameters;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == KernelArgument::Kind::address) {
      pointers[i] = device_pointer(*static_cast<const gabbro_address*>(arguments[i].data));
      parameters[i] = &pointers[i];
    } else {
      parameters[i] = const_cast<void*>(arguments[i].data);
    }
  }

  const Driver& driver = device_.driver();
  const auto groups = static_cast<unsigned>(grid.groups);
  const auto threads = static_cast<unsigned>(shape.threads);
  const auto shared = static_cast<unsigned>(shape.shared_bytes);
  const ContextScope scope(device_);
  const Result result =
      grid.cooperative
          ? driver.launch_cooperative.call(function_, groups, 1, 1, threads, 1, 1, shared, stream, parameters.data())
          : driver.launch.call(function_, groups, 1, 1, threads, 1, 1, shared, stream, parameters.data(), nullptr);
  if (result != Result::success) {
    device_.raise(result, text(grid.cooperative ? driver.launch_cooperative.symbol : driver.launch.symbol, " of ",
                               description()));
  }
}

Index LoadedKernel::resident_groups(const Grid& grid) {
  const Shape shape = shape_of(grid);
  if (!fits(shape)) return 0;
  const auto known = std::ranges::find(residencies_, shape, &Residency::shape);
  if (known != residencies_.end()) return known->groups;

  allow_shared(shape.shared_bytes);
  const UncapturedScope scope(device_);
  int per_unit = 0;
  device_.call(device_.driver().occupancy, &per_unit, function_, shape.threads,
               static_cast<std::size_t>(shape.shared_bytes));
  residencies_.push_back({shape, Index{per_unit} * device_.traits().compute_units});
  return residencies_.back().groups;
}

}  // namespace gabbro::impl::cuda
