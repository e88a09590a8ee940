#include "mock_loader.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

char empty_platform;
char broken_platform;

bool is(cl_platform_id platform, const char& fake) { return static_cast<const void*>(platform) == &fake; }

bool has_fault(std::string_view fault) {
  const char* asked = std::getenv("GABBRO_MOCK_FAULT");
  return asked != nullptr && asked == fault;
}

cl_device_id device_of(cl_command_queue queue) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void*>(&device), nullptr);
  return device;
}

// The tests skip where the library would refuse PoCL itself.
bool is_trusted(cl_platform_id pocl) {
  std::array<char, 512> version{};
  REAL(clGetPlatformInfo)(pocl, CL_PLATFORM_VERSION, version.size(), version.data(), nullptr);
  const char* release = std::strstr(version.data(), "PoCL ");
  return release == nullptr || std::strtol(release + std::strlen("PoCL "), nullptr, 10) < 5;
}

cl_platform_id find_pocl() {
  std::array<cl_platform_id, 16> platforms{};
  REAL(clGetPlatformIDs)(platforms.size(), platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    if (platform == nullptr) break;
    std::array<char, 256> name{};
    REAL(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    if (std::string_view(name.data()) == "Portable Computing Language" && is_trusted(platform)) return platform;
  }
  return nullptr;
}

// Where the answer to a clGet...Info call goes.
struct Reply {
  std::size_t room;
  void* value;
  std::size_t* size;

  cl_int bytes(const void* answer, std::size_t count) const {
    if (value != nullptr && room < count) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, answer, count);
    if (size != nullptr) *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const char* answer) const { return bytes(answer, std::strlen(answer) + 1); }
  template <class T>
  [[nodiscard]] cl_int number(T answer) const {
    return bytes(&answer, sizeof answer);
  }
};

}  // namespace

namespace gabbro::test {

Mock& mock() {
  static Mock state;
  return state;
}

const std::vector<cl_device_id>& mock_devices() {
  static const auto devices = [] {
    std::vector<cl_device_id> found(4);
    cl_uint count = 0;
    if (cl_platform_id pocl = find_pocl()) REAL(clGetDeviceIDs)(pocl, CL_DEVICE_TYPE_ALL, 4, found.data(), &count);
    if (count != 4) found.clear();
    return found;
  }();
  return devices;
}

}  // namespace gabbro::test

using gabbro::test::mock;
using gabbro::test::mock_devices;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): Khronos's API
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  ++mock().platform_queries;
  if (has_fault("crash-listing")) std::raise(SIGKILL);
  const std::array all{reinterpret_cast<cl_platform_id>(&empty_platform),
                       reinterpret_cast<cl_platform_id>(&broken_platform), find_pocl()};
  const cl_uint shown = mock().hide_working_platform ? 2 : 3;
  if (platforms != nullptr) std::copy_n(all.begin(), std::min(room, shown), platforms);
  if (count != nullptr) *count = shown;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  if (is(platform, empty_platform)) return reply.text("Empty");
  if (is(platform, broken_platform)) return reply.text("Broken");
  if (name == CL_PLATFORM_NAME && mock().platform_name != nullptr) return reply.text(mock().platform_name);
  return REAL(clGetPlatformInfo)(platform, name, room, value, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
  if (is(platform, empty_platform)) return CL_DEVICE_NOT_FOUND;
  if (is(platform, broken_platform)) return CL_OUT_OF_HOST_MEMORY;
  return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void* value, size_t* size) {
  const Reply reply{room, value, size};
  const bool weak = device == mock_devices()[2];
  const bool old = device == mock_devices()[3];
  if (const auto given = mock().device_answers.find(name); given != mock().device_answers.end()) {
    return reply.bytes(given->second.data(), given->second.size());
  }
  if (name == CL_DRIVER_VERSION && mock().driver_version != nullptr) return reply.text(mock().driver_version);
  if (name == CL_DEVICE_LOCAL_MEM_SIZE && mock().local_bytes > 0) return reply.number(mock().local_bytes);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && mock().max_alloc_bytes > 0) return reply.number(mock().max_alloc_bytes);
  if (name == CL_DEVICE_TYPE && (weak || old)) return reply.number<cl_device_type>(CL_DEVICE_TYPE_GPU);
  if (name == CL_DEVICE_NAME && (weak || old)) return reply.text(weak ? "Weak GPU" : "  Old GPU ");
  if (name == CL_DEVICE_VERSION && old) return reply.text("OpenCL 1.1 Mock");
  if (name == CL_DEVICE_EXTENSIONS && weak) return reply.text("cl_khr_byte_addressable_store");
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && weak) return reply.number<size_t>(24);
  if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && weak) return reply.number(cl_ulong{256} << 20);
  return REAL(clGetDeviceInfo)(device, name, room, value, size);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && mock().aborted_commands != 0) {
    cl_command_type type = 0;
    REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    if (type == mock().aborted_commands) return Reply{room, value, size}.number(CL_MEM_OBJECT_ALLOCATION_FAILURE);
  }
  return REAL(clGetEventInfo)(event, name, room, value, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                                void* value, size_t* size) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE && mock().kernel_group_limit > 0) {
    return Reply{room, value, size}.number(mock().kernel_group_limit);
  }
  return REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* code) {
  if (mock().queue_result == CL_SUCCESS) return REAL(clCreateCommandQueue)(context, device, properties, code);
  *code = mock().queue_result;
  return nullptr;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                           void* to, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  const bool damage = bytes >= 16384 && device_of(queue) == mock().damage_long_reads_of;
  const cl_int code =
      REAL(clEnqueueReadBuffer)(queue, buffer, damage ? CL_TRUE : blocking, offset, bytes, to, waits, wait_list, event);
  if (damage) std::memset(static_cast<char*>(to) + bytes - 8, 0, 8);
  return code;
}

cl_int clFinish(cl_command_queue queue) {
  return mock().finish_only_flushes ? REAL(clFlush)(queue) : REAL(clFinish)(queue);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* code) {
  ++mock().source_builds;
  if (mock().before_source_build) mock().before_source_build();
  const char* damaged = "no_such_type x;";
  if (mock().damage_sources) return REAL(clCreateProgramWithSource)(context, 1, &damaged, nullptr, code);
  return REAL(clCreateProgramWithSource)(context, count, texts, sizes, code);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* code) {
  if (mock().reject_binaries) {
    *code = CL_INVALID_BINARY;
    return nullptr;
  }
  return REAL(clCreateProgramWithBinary)(context, count, devices, sizes, binaries, statuses, code);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* threads, const size_t* group, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
  if (mock().launch_result != CL_SUCCESS) return mock().launch_result;
  cl_device_id device = device_of(queue);
  if (device == mock_devices()[0] && has_fault("crash-launch")) std::raise(SIGKILL);
  while (device == mock_devices()[0] && has_fault("hang-launch")) pause();
  if (device == mock_devices()[2] && *group > 24) return CL_INVALID_WORK_GROUP_SIZE;
  const bool limited = mock().kernel_group_limit > 0 && !mock().understate_group_limit;
  if (limited && *group > mock().kernel_group_limit) return CL_INVALID_WORK_GROUP_SIZE;
  if (mock().local_bytes > 0) {
    cl_ulong used = 0;
    REAL(clGetKernelWorkGroupInfo)(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used, nullptr);
    if (used > mock().local_bytes) return CL_OUT_OF_RESOURCES;
  }
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, threads, group, waits, wait_list, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
