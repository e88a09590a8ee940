// Launching kernels from host code.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "runtime/kernel/host_prelude.hpp"
#include "runtime/queue.hpp"

namespace gabbro::impl {

// No kernel that leaves a partial result per group is launched with more groups than this.
inline constexpr Index max_groups = 2048;

namespace launching {

template <class T>
KernelArgument describe(const Pointer<T>& pointer) {
  return {KernelArgument::Kind::address, &pointer.address(), sizeof(gabbro_address)};
}

template <class T>
KernelArgument describe(const T& value) {
  return {KernelArgument::Kind::value, &value, sizeof(T)};
}

template <class Kernel>
inline constexpr KernelId id_of{Kernel::family_of_kernel, Kernel::kernel_name, Kernel::variant_of_kernel};

template <class Kernel>
void run_baseline(const void* kernel, HostGroup group) {
  static_cast<const Kernel*>(kernel)->run(group);
}

#if defined(__x86_64__) && defined(__GNUC__)
// Flattening compiles everything that the kernel calls for AVX2 as well.
template <class Kernel>
__attribute__((target("avx2,fma"), flatten)) void run_avx2(const void* kernel, HostGroup group) {
  static_cast<const Kernel*>(kernel)->run(group);
}
template <class Kernel>
HostCode host_code(const Kernel& kernel) {
  return {&kernel, run_baseline<Kernel>, run_avx2<Kernel>};
}
#else
template <class Kernel>
HostCode host_code(const Kernel& kernel) {
  return {&kernel, run_baseline<Kernel>, nullptr};
}
#endif

// Groups for `work` elements on a CPU queue with this many threads.
Index cpu_groups(Index work, Index threads);

}  // namespace launching

// Launches a portable kernel, given as the struct of its arguments.
template <class Kernel>
void launch(Queue& queue, const Grid& grid, const Kernel& kernel) {
  std::array<KernelArgument, Kernel::argument_count> arguments{};
  std::size_t count = 0;
  kernel.visit([&](const auto& argument) { arguments[count++] = launching::describe(argument); });
  queue.launch({launching::id_of<Kernel>, grid, arguments, launching::host_code(kernel)});
}

// Enough groups to fill the device with a FOR_EACH over n items, each about `cost` elements' work: from 1 to
// max_groups. It depends only on the sizes, the kernel, the device and the thread count.
template <class Kernel>
Index groups_for(Queue& queue, Index n, Index cost = 1) {
  const Index resident = queue.stream().resident_groups(launching::id_of<Kernel>, {});
  const Index group_size = queue.traits().group_size;
  const Index wanted = queue.traits().backend == Backend::cpu ? launching::cpu_groups(n * cost, resident) : resident;
  return std::clamp<Index>(std::min(wanted, (n + group_size - 1) / group_size), 1, max_groups);
}

// Launches a kernel that loops FOR_EACH over n items, and returns how many groups it has.
template <class Kernel>
Index launch_over(Queue& queue, Index n, const Kernel& kernel, Index cost = 1) {
  const Index groups = groups_for<Kernel>(queue, n, cost);
  launch(queue, {.groups = groups}, kernel);
  return groups;
}

// Launches a tuned CUDA kernel, whose one argument is a struct that host and device share.
template <class Arguments>
void launch_tuned(Queue& queue, const KernelId& id, const Grid& grid, const Arguments& arguments) {
  static_assert(std::is_trivially_copyable_v<Arguments>);
  const std::array described{launching::describe(arguments)};
  queue.launch({id, grid, described, {}});
}

// Runs a kernel written for the CPU: body(HostGroup), once for each group, on the queue's threads.
template <class Body>
void launch_on_cpu(Queue& queue, Index groups, const Body& body) {
  struct Kernel {
    const Body& body;
    void run(HostGroup group) const { body(group); }
  };
  static constexpr KernelId id{nullptr, "host", {}, true};
  const Kernel kernel{body};
  queue.launch({id, {.groups = groups}, {}, launching::host_code(kernel)});
}

// Groups for a kernel written for the CPU that does `work` elements' work.
Index cpu_groups_for(Queue& queue, Index work);

}  // namespace gabbro::impl
