#include "runtime/opencl/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "runtime/error.hpp"
#include "runtime/opencl/errors.hpp"
#include "runtime/opencl/program.hpp"
#include "runtime/opencl/stream.hpp"
#include "runtime/opencl/tuning.hpp"
#include "runtime/system.hpp"

namespace gabbro::impl::opencl {
namespace {

template <class T>
T property(cl_device_id handle, cl_device_info name) {
  return query<T>(loader().clGetDeviceInfo, handle, name);
}

std::string text_property(cl_device_id handle, cl_device_info name) {
  return query_text(loader().clGetDeviceInfo, handle, name);
}

// Whether "OpenCL 1.1 ..." or "OpenCL C 1.1 ..." names a version below 1.2.
bool too_old(std::string_view version) {
  const std::string_view number = version.substr(std::min(version.find_first_of("0123456789"), version.size()), 3);
  return number.empty() || number == "1.0" || number == "1.1";
}

// What the kernels need of the full profile and this device lacks, or null.
const char* lack_of_embedded(cl_device_id handle) {
  if (text_property(handle, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE") return nullptr;
  if (text_property(handle, CL_DEVICE_EXTENSIONS).find("cles_khr_int64") == std::string::npos) return "64-bit integers";
  const auto single = property<cl_device_fp_config>(handle, CL_DEVICE_SINGLE_FP_CONFIG);
  if ((single & CL_FP_INF_NAN) == 0) return "infinity and NaN, by which a failure shows";
  if ((single & CL_FP_ROUND_TO_NEAREST) == 0) return "rounding to nearest, which the check of a residual needs";
  return nullptr;
}

// For a processor, PoCL 5, 6 and 7 compile some kernels with barriers into code that gives wrong results and no error.
bool is_untrusted_pocl(cl_device_id handle) {
  constexpr long first_untrusted = 5;
  return text_property(handle, CL_DEVICE_VERSION).find("PoCL") != std::string::npos &&
         std::strtol(text_property(handle, CL_DRIVER_VERSION).c_str(), nullptr, 10) >= first_untrusted;
}

// A driver may offer more than a kernel's pointers reach.
Index largest_buffer(cl_device_id handle) {
  const auto offered = static_cast<Index>(property<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  const bool narrow = property<cl_uint>(handle, CL_DEVICE_ADDRESS_BITS) == 32;
  return narrow ? std::min<Index>(offered, UINT32_MAX) : offered;
}

std::string why_unusable(cl_device_id handle, const DeviceTraits& traits) {
  const std::string version = text_property(handle, CL_DEVICE_VERSION);
  if (version.empty() || traits.max_alloc_bytes <= 0) return "its driver does not describe it. Reinstall the driver";
  for (const std::string& offered : {version, text_property(handle, CL_DEVICE_OPENCL_C_VERSION)}) {
    if (too_old(offered)) return "it has \"" + offered + "\", but OpenCL 1.2 is needed. Update its driver";
  }
  if (traits.is_processor && is_untrusted_pocl(handle)) {
    return "its driver is PoCL 5 or later, with which some kernels give wrong results. Use the device cpu";
  }
  if (property<cl_bool>(handle, CL_DEVICE_AVAILABLE) == CL_FALSE) {
    return "its driver reports it as not available. Check that it is switched on";
  }
  if (property<cl_bool>(handle, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
    return "its driver has no compiler. Install the driver in full";
  }
  if ((property<cl_bool>(handle, CL_DEVICE_ENDIAN_LITTLE) == CL_TRUE) != (std::endian::native == std::endian::little)) {
    return "its byte order is not the host's. Use another device";
  }
  if (const char* lack = lack_of_embedded(handle)) return text("it has no ", lack, ". Use another device");
  if (traits.group_size == 0) return "GABBRO_OPENCL_GROUP_SIZE is not valid. Set it to a power of two up to 256";
  return "";
}

// The prelude keeps a complex double for each thread and 16 more, and a driver keeps some bytes of its own.
Index shared_bytes(cl_device_id handle, int group_size) {
  const Index kept = (Index{group_size} + 16) * 16 + 256;
  return std::max<Index>(0, static_cast<Index>(property<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE)) - kept);
}

// 0 if the environment asks for one that no kernel is written for.
int group_size(cl_device_id handle, bool is_processor) {
  std::size_t wanted = tuning_for(is_processor).group_size;
  if (const std::string setting = environment("GABBRO_OPENCL_GROUP_SIZE"); !setting.empty()) {
    wanted = 256;
    while (wanted > 0 && std::to_string(wanted) != setting) wanted /= 2;
  }
  const auto extents = property<std::array<std::size_t, 16>>(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const std::size_t largest = std::min(property<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE), extents[0]);
  auto size = static_cast<int>(std::bit_floor(std::min(wanted, std::max<std::size_t>(largest, 1))));

  // Kernels fit their tiles to the shared memory, but count on this much for each thread and one more.
  constexpr Index bytes_per_thread = 32;
  while (size > 1 && shared_bytes(handle, size) < (size + 1) * bytes_per_thread) size /= 2;
  return size;
}

}  // namespace

DeviceTraits describe(cl_device_id handle, std::string id) {
  DeviceTraits traits;
  traits.backend = Backend::opencl;
  traits.id = std::move(id);
  traits.name = text_property(handle, CL_DEVICE_NAME);
  traits.fp64 = text_property(handle, CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos;
  // A simulator claims to be of every type.
  traits.is_processor = (property<cl_device_type>(handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  traits.flushes_floats = (property<cl_device_fp_config>(handle, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) == 0;
  traits.integrated = property<cl_bool>(handle, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  traits.memory_bytes = static_cast<Index>(property<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE));
  traits.max_alloc_bytes = largest_buffer(handle);
  traits.compute_units = std::max(1, static_cast<int>(property<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS)));
  traits.clock_mhz = static_cast<int>(property<cl_uint>(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY));
  traits.group_size = group_size(handle, traits.is_processor);
  traits.shared_bytes = shared_bytes(handle, traits.group_size);
  traits.unusable = why_unusable(handle, traits);
  return traits;
}

OpenclDevice::OpenclDevice(DeviceTraits traits, cl_device_id handle, Owned<cl_context> context)
    : Device(std::move(traits)), handle_(handle), context_(std::move(context)) {}

cl_context OpenclDevice::context() {
  const std::scoped_lock lock(context_mutex_);
  if (!context_) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(property<cl_platform_id>(handle_, CL_DEVICE_PLATFORM)), 0};
    cl_int code = CL_SUCCESS;
    cl_context made = loader().clCreateContext(properties.data(), 1, &handle_, nullptr, nullptr, &code);
    check(code, "clCreateContext", *this);
    context_.reset(made);
  }
  return context_.get();
}

bool OpenclDevice::is(cl_device_id handle, cl_context context) {
  const std::scoped_lock lock(context_mutex_);
  return handle == handle_ && context == context_.get();
}

std::string OpenclDevice::platform_property(cl_platform_info name) const {
  return query_text(loader().clGetPlatformInfo, property<cl_platform_id>(handle_, CL_DEVICE_PLATFORM), name);
}

cl_program OpenclDevice::program(const KernelFamily& family, Variant variant) {
  const std::scoped_lock lock(program_mutex_);
  Owned<cl_program>& program = programs_[{family.name, variant.name()}];
  if (!program) program = build_program(*this, family, variant);
  return program.get();
}

Owned<cl_command_queue> OpenclDevice::create_queue(cl_command_queue_properties properties) {
  cl_int code = CL_SUCCESS;
  cl_command_queue queue = loader().clCreateCommandQueue(context(), handle_, properties, &code);
  check(code, "clCreateCommandQueue", *this);
  return Owned<cl_command_queue>(queue);
}

std::unique_ptr<Stream> OpenclDevice::create_stream(int /*threads*/) {
  return make_stream(*this, create_queue(CL_QUEUE_PROFILING_ENABLE), Ownership::ours);
}

void* OpenclDevice::allocate(Index bytes) {
  // A driver finds memory only at a buffer's first use, too late for the pool to make room. So count it here.
  if (bytes > traits().memory_bytes - allocated_bytes_) return nullptr;
  cl_int code = CL_SUCCESS;
  cl_mem buffer =
      loader().clCreateBuffer(context(), CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes), nullptr, &code);
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY) {
    return nullptr;
  }
  check(code, "clCreateBuffer", *this);
  allocated_bytes_ += bytes;
  return buffer;
}

void OpenclDevice::release(void* handle) noexcept {
  const Owned<cl_mem> buffer(static_cast<cl_mem>(handle));
  allocated_bytes_ -= static_cast<Index>(query<std::size_t>(loader().clGetMemObjectInfo, buffer.get(), CL_MEM_SIZE));
}

// OpenCL pins the memory of a buffer that it allocates on the host, and mapping gives its address.
PinnedBlock OpenclDevice::allocate_pinned(Index bytes) {
  if (bytes > traits().max_alloc_bytes) {
    fail(Status::out_of_memory, "a pinned buffer of ", bytes, " bytes is above the largest that ", label(), " allows, ",
         traits().max_alloc_bytes, " bytes. Use several");
  }
  const std::scoped_lock lock(mapping_mutex_);
  if (!mapping_queue_) mapping_queue_ = create_queue(0);
  const auto size = static_cast<std::size_t>(bytes);
  cl_int code = CL_SUCCESS;
  Owned<cl_mem> buffer(
      loader().clCreateBuffer(context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, nullptr, &code));
  check(code, "clCreateBuffer", *this);
  void* host = loader().clEnqueueMapBuffer(mapping_queue_.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                           size, 0, nullptr, nullptr, &code);
  check(code, "clEnqueueMapBuffer", *this);
  return {host, buffer.release()};
}

void OpenclDevice::release_pinned(PinnedBlock block) noexcept {
  const std::scoped_lock lock(mapping_mutex_);
  const Owned<cl_mem> buffer(static_cast<cl_mem>(block.token));
  loader().clEnqueueUnmapMemObject(mapping_queue_.get(), buffer.get(), block.host, 0, nullptr, nullptr);
  loader().clFinish(mapping_queue_.get());
}

}  // namespace gabbro::impl::opencl
