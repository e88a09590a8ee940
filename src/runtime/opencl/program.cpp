#include "runtime/opencl/program.hpp"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <vector>

#include "runtime/error.hpp"
#include "runtime/log.hpp"
#include "runtime/opencl/binary_cache.hpp"
#include "runtime/opencl/build_turn.hpp"
#include "runtime/opencl/errors.hpp"

namespace gabbro::impl::opencl {
namespace {

std::string build_options(const OpenclDevice& device, Variant variant) {
  const auto single = query<cl_device_fp_config>(loader().clGetDeviceInfo, device.handle(), CL_DEVICE_SINGLE_FP_CONFIG);
  // Some drivers print their warnings, hence -w.
  return text("-cl-std=CL1.2 -w",
              (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
              " -DGROUP_SIZE=", device.traits().group_size, " -DIS_DOUBLE=", variant.is_double,
              " -DIS_COMPLEX=", variant.is_complex, " -DWIDE_INDEX=", variant.wide_index,
              device.limits_loops() ? " -DLOOPS_ARE_LIMITED" : "");
}

bool is_pocl(const OpenclDevice& device) {
  return device.platform_property(CL_PLATFORM_NAME) == "Portable Computing Language";
}

std::string cache_key(const OpenclDevice& device, const std::string& options, std::string_view source) {
  std::string key = device.platform_property(CL_PLATFORM_VERSION) + '\n';
  for (const cl_device_info name : {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION}) {
    key += query_text(loader().clGetDeviceInfo, device.handle(), name) + '\n';
  }
  // Some drivers choose it by the process or its environment.
  const auto address_bits = query<cl_uint>(loader().clGetDeviceInfo, device.handle(), CL_DEVICE_ADDRESS_BITS);
  return text(key, address_bits, '\n', options, '\n', source.size(), '\n', source);
}

cl_int build(const OpenclDevice& device, cl_program program, const std::string& options) {
  cl_device_id handle = device.handle();
  return loader().clBuildProgram(program, 1, &handle, options.c_str(), nullptr, nullptr);
}

// Null if the driver will not have it.
Owned<cl_program> from_binary(OpenclDevice& device, const std::string& binary, const std::string& options) {
  if (binary.empty()) return nullptr;
  cl_device_id handle = device.handle();
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int code = CL_SUCCESS;
  Owned<cl_program> program(
      loader().clCreateProgramWithBinary(device.context(), 1, &handle, &size, &bytes, nullptr, &code));
  if (code != CL_SUCCESS || build(device, program.get(), options) != CL_SUCCESS) return nullptr;
  return program;
}

Owned<cl_program> from_source(OpenclDevice& device, std::string_view source, const std::string& options,
                              const std::string& title) {
  const char* characters = source.data();
  const std::size_t size = source.size();
  cl_int code = CL_SUCCESS;
  Owned<cl_program> program(loader().clCreateProgramWithSource(device.context(), 1, &characters, &size, &code));
  check(code, "clCreateProgramWithSource", device);
  code = build(device, program.get(), options);
  if (code == CL_BUILD_PROGRAM_FAILURE) {
    fail(Status::device_failure, device.label(), ": ", explain(code, "clBuildProgram of " + title), ". It said:\n",
         query_text(loader().clGetProgramBuildInfo, program.get(), device.handle(), CL_PROGRAM_BUILD_LOG));
  }
  if (code != CL_SUCCESS) raise(code, "clBuildProgram of " + title, device);
  return program;
}

// Empty if the driver gives none. Drivers differ on which slot a device has, but only one device was built for.
std::string binary_of(cl_program program) {
  const auto count = query<cl_uint>(loader().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  const auto fetch = [&]<class T>(cl_program_info name, std::vector<T>& slots) {
    return loader().clGetProgramInfo(program, name, count * sizeof(T), static_cast<void*>(slots.data()), nullptr) ==
           CL_SUCCESS;
  };
  std::vector<std::size_t> sizes(count);
  if (!fetch(CL_PROGRAM_BINARY_SIZES, sizes) || std::ranges::count(sizes, 0U) != std::ssize(sizes) - 1) return "";

  // Not every driver skips a null slot, so each gets room.
  std::vector<std::string> binaries(count);
  std::vector<char*> targets(count);
  for (std::size_t k = 0; k < count; ++k) {
    binaries[k].resize(sizes[k]);
    targets[k] = binaries[k].data();
  }
  return fetch(CL_PROGRAM_BINARIES, targets)
             ? std::ranges::max(binaries, {}, [](const auto& binary) { return binary.size(); })
             : "";
}

}  // namespace

Owned<cl_program> build_program(OpenclDevice& device, const KernelFamily& family, Variant variant) {
  const std::string title = text(family.name, " (", variant.name(), ")");
  if (family.opencl_source.empty()) fail(Status::internal_error, "the kernels of ", title, " have no OpenCL source");
  if (variant.is_double && !device.traits().fp64) {
    fail(Status::unsupported, device.label(), " has no double precision, which the kernels of ", title, " need");
  }
  const std::string_view source(reinterpret_cast<const char*>(family.opencl_source.data()),
                                family.opencl_source.size());
  const std::string options = build_options(device, variant);
  const auto start = std::chrono::steady_clock::now();
  const auto logged = [&](Owned<cl_program> program, const char* how) {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    log_choice(device.traits().id, ": the kernels of ", title, " were ", how, " in ", time.count(), " s");
    return program;
  };
  // PoCL has a disk cache of its own. Asked for a binary it compiles every kernel, used or not, which adds seconds to a
  // first run and saves some 40 ms a program on later ones.
  if (is_pocl(device)) {
    const BuildTurn turn(cache_key(device, options, source));
    return logged(from_source(device, source, options, title), "built");
  }
  if (!binary_cache_enabled()) return logged(from_source(device, source, options, title), "built");

  const std::string key = cache_key(device, options, source);
  if (auto cached = from_binary(device, load_binary(key), options))
    return logged(std::move(cached), "found in the cache");
  auto program = from_source(device, source, options, title);
  if (const std::string binary = binary_of(program.get()); !binary.empty()) store_binary(key, binary);
  return logged(std::move(program), "not in the cache, and were built");
}

}  // namespace gabbro::impl::opencl
