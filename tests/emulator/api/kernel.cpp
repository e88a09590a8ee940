// The driver's functions for modules and launches. A module's image is not run: its kernels are found by name.
#include <algorithm>
#include <cstring>
#include <utility>

#include "emulator/card.hpp"
#include "emulator/scheduler.hpp"
#include "emulator/streams.hpp"

using namespace gabbro::emulator;

struct CUmod_st {};

struct CUfunc_st {
  const char* name;
  Kernel kernel;
  int allowed_shared_bytes = default_shared_bytes;
};

namespace {

std::map<std::string_view, CUfunc_st>& functions() {
  static auto& all = *new std::map<std::string_view, CUfunc_st>;
  return all;
}

// Few, to keep launches that fill the card quick.
int groups_per_unit(const CUfunc_st& function, std::size_t threads, std::size_t shared_bytes) {
  constexpr std::size_t threads_per_unit = 512;
  constexpr std::size_t most_groups = 4;
  constexpr std::size_t reserved_bytes = 1024;
  if (threads == 0 || std::cmp_greater(threads, function.kernel.max_threads) ||
      std::cmp_greater(shared_bytes, function.allowed_shared_bytes)) {
    return 0;
  }
  const std::size_t by_threads = std::clamp<std::size_t>(threads_per_unit / threads, 1, most_groups);
  return static_cast<int>(
      std::min(by_threads, (max_shared_bytes() + reserved_bytes) / (shared_bytes + reserved_bytes)));
}

// A launch has its own copy of the parameters.
class Launch {
 public:
  Launch(const CUfunc_st& function, const Shape& shape, void* const* parameters) : function_(&function), shape_(shape) {
    for (const std::size_t bytes : function.kernel.parameter_bytes) {
      offsets_.push_back(storage_.size());
      storage_.resize(storage_.size() + (bytes + sizeof(Slot) - 1) / sizeof(Slot));
      std::memcpy(&storage_[offsets_.back()], *parameters++, bytes);
    }
  }

  void operator()() {
    std::vector<void*> parameters(offsets_.size());
    std::ranges::transform(offsets_, parameters.begin(), [&](std::size_t offset) { return &storage_[offset]; });
    const std::string fault = run_grid(function_->kernel, parameters.data(), shape_);
    if (!fault.empty()) lose_device(CUDA_ERROR_LAUNCH_FAILED, function_->name + (": " + fault));
    for (const auto& [pointer, block] : card().allocations) {
      if (!block.overrun()) continue;
      lose_device(CUDA_ERROR_ILLEGAL_ADDRESS,
                  function_->name + (" wrote past an allocation of " + std::to_string(block.bytes()) + " bytes"));
    }
  }

 private:
  using Slot = std::max_align_t;

  const CUfunc_st* function_;
  Shape shape_;
  std::vector<std::size_t> offsets_;
  std::vector<Slot> storage_;
};

void launch(const CUfunc_st& function, const Shape& shape, CUstream stream, void* const* parameters) {
  const int per_unit = groups_per_unit(function, shape.threads, shape.shared_bytes);
  demand(per_unit > 0 && shape.groups > 0 && std::in_range<int>(shape.groups), CUDA_ERROR_INVALID_VALUE);
  demand(!shape.cooperative || !is_old_card(), CUDA_ERROR_NOT_SUPPORTED);
  demand(!shape.cooperative || std::cmp_less_equal(shape.groups, per_unit * multiprocessors),
         CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  submit(stream_of(stream), Launch(function, shape, parameters));
}

}  // namespace

bool gabbro::emulator::register_kernel(const char* name, Kernel kernel) {
  return functions().try_emplace(name, CUfunc_st{name, std::move(kernel)}).second;
}

CUresult cuModuleLoadData(CUmodule* loaded, const void* image) {
  return serve(__func__, Needs::context, [&] {
    constexpr std::uint32_t fat_binary_magic = 0xba55ed50;
    static CUmod_st everything;
    check_unsafe_call();
    demand(image != nullptr && std::memcmp(image, &fat_binary_magic, sizeof fat_binary_magic) == 0,
           CUDA_ERROR_INVALID_IMAGE);
    *loaded = &everything;
  });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule loaded, const char* name) {
  return serve(__func__, Needs::context, [&] {
    check_unsafe_call();
    demand(loaded != nullptr, CUDA_ERROR_INVALID_HANDLE);
    demand(functions().contains(name), CUDA_ERROR_NOT_FOUND);
    *function = &functions().at(name);
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return serve(__func__, Needs::context, [&] {
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) {
      *value = function->kernel.max_threads;
    } else if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
      *value = function->allowed_shared_bytes;
    } else {
      demand(attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CUDA_ERROR_NOT_SUPPORTED);
      *value = 0;
    }
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return serve(__func__, Needs::context, [&] {
    demand(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CUDA_ERROR_NOT_SUPPORTED);
    demand(value >= 0 && value <= max_shared_bytes(), CUDA_ERROR_INVALID_VALUE);
    function->allowed_shared_bytes = value;
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* groups, CUfunction function, int threads,
                                                     std::size_t shared_bytes) {
  return serve(__func__, Needs::context, [&] { *groups = groups_per_unit(*function, threads, shared_bytes); });
}

// Only launches of one dimension are emulated.
CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared_bytes, CUstream stream,
                        void** parameters, void** extra) {
  return serve(__func__, Needs::context, [&] {
    demand(groups_y * groups_z * threads_y * threads_z == 1 && extra == nullptr, CUDA_ERROR_NOT_SUPPORTED);
    launch(*function, {groups, threads, shared_bytes, false}, stream, parameters);
  });
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z,
                                   unsigned threads, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                                   CUstream stream, void** parameters) {
  return serve(__func__, Needs::context, [&] {
    demand(groups_y * groups_z * threads_y * threads_z == 1, CUDA_ERROR_NOT_SUPPORTED);
    launch(*function, {groups, threads, shared_bytes, true}, stream, parameters);
  });
}
