// Launches the kernels of merge.cu and hash.cu, the latter once for each size of table that some row needs.
#include <bit>

#include "core/flags.hpp"
#include "runtime/cuda/geometry.hpp"
#include "runtime/launch.hpp"
#include "sparse/spgemm/hash.hpp"
#include "sparse/spgemm/kernels.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_hash);
GABBRO_DECLARE_FAMILY(tuned_merge);

namespace spgemm {
namespace {

Index power_of_two_from(Index least) { return static_cast<Index>(std::bit_ceil(static_cast<u64>(least))); }

template <class T>
HashArguments<T> arguments_for(const SparseRows<T>& a, const SparseRows<T>& b) {
  HashArguments<T> arguments{};
  arguments.a_offsets = a.pattern.offsets.raw();
  arguments.a_columns = a.pattern.columns.raw();
  arguments.a_values = a.values.raw();
  arguments.b_offsets = b.pattern.offsets.raw();
  arguments.b_columns = b.pattern.columns.raw();
  arguments.b_values = b.values.raw();
  arguments.rows = static_cast<i32>(a.pattern.rows);
  arguments.team_bits = std::clamp(std::countr_zero(std::bit_ceil(static_cast<u64>(b.pattern.mean_length()))), 2, 5);
  return arguments;
}

template <class T>
void launch_warps(Queue& queue, const KernelId& kernel, const HashArguments<T>& arguments, Index bytes_per_entry) {
  constexpr Index usual_group_bytes = 32 << 10;
  const Index warp_bytes = arguments.most_entries * bytes_per_entry;
  const Index warps = std::clamp<Index>(usual_group_bytes / warp_bytes, 1, hash_threads / cuda::warp_size);
  Grid grid{.shared_bytes = warps * warp_bytes, .threads = static_cast<int>(warps) * cuda::warp_size};
  grid.groups = std::min((arguments.rows + warps - 1) / warps, queue.stream().resident_groups(kernel, grid));
  launch_tuned(queue, kernel, grid, arguments);
}

}  // namespace

bool count_on_cuda(Queue& queue, const PatternRows& a, const PatternRows& b, Pointer<i32> counts) {
  static constexpr KernelId kernel{&tuned_hash_family, "count", variant_of<float>, true};
  constexpr Index bytes_per_entry = 2 * sizeof(i32);
  auto arguments = arguments_for<float>({a, {}}, {b, {}});
  arguments.counts = counts.raw();
  for (i32 most = a.mean_length() * b.mean_length() <= 64 ? 64 : 256;
       most * bytes_per_entry <= queue.traits().shared_bytes; most *= 4) {
    const Flags<1> overflow(queue);
    arguments.overflow = overflow[0].raw();
    arguments.least_entries = std::exchange(arguments.most_entries, most);
    launch_warps(queue, kernel, arguments, bytes_per_entry);
    if (!overflow.read()[0]) return true;
  }
  return false;
}

template <class T>
bool fill_on_cuda(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c) {
  static constexpr KernelId kernel{&tuned_hash_family, "fill", variant_of<T>, true};
  constexpr Index bytes_per_entry = 2 * sizeof(T) + 3 * sizeof(i32);
  const Index largest = power_of_two_from(std::max<Index>(c.longest_row, cuda::warp_size));
  if (largest * bytes_per_entry > queue.traits().shared_bytes) return false;
  auto arguments = arguments_for(a, b);
  arguments.offsets = c.offsets.raw();
  arguments.columns = c.columns.raw();
  arguments.values = c.values.raw();
  arguments.has_columns = c.order == RowOrder::as_it_is ? 1 : 0;
  for (Index most = 128; arguments.most_entries < largest; most *= 4) {
    arguments.least_entries = arguments.most_entries + 1;
    arguments.most_entries = static_cast<i32>(std::min(most, largest));
    launch_warps(queue, kernel, arguments, bytes_per_entry);
  }
  return true;
}

template <class T>
bool merge_on_cuda(Queue& queue, const SparseRows<T>& a, const SparseRows<T>& b, const ProductRows<T>& c) {
  static constexpr KernelId kernel{&tuned_merge_family, "fill", variant_of<T>, true};
  const Index warp_bytes = cuda::warp_size * c.longest_row * Index{sizeof(T) + sizeof(i32)};
  if (warp_bytes == 0 || warp_bytes > 32 << 10) return false;
  auto arguments = arguments_for(a, b);
  arguments.offsets = c.offsets.raw();
  arguments.columns = c.columns.raw();
  arguments.values = c.values.raw();
  arguments.most_entries = static_cast<i32>(c.longest_row);
  const Index warps = std::min<Index>((32 << 10) / warp_bytes, merge_threads / cuda::warp_size);
  const int threads = static_cast<int>(warps) * cuda::warp_size;
  launch_tuned(
      queue, kernel,
      {.groups = (a.pattern.rows + threads - 1) / threads, .shared_bytes = warps * warp_bytes, .threads = threads},
      arguments);
  return true;
}

#define INSTANTIATE(T)                                                                                    \
  template bool merge_on_cuda(Queue&, const SparseRows<T>&, const SparseRows<T>&, const ProductRows<T>&); \
  template bool fill_on_cuda(Queue&, const SparseRows<T>&, const SparseRows<T>&, const ProductRows<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace spgemm
}  // namespace gabbro::impl
