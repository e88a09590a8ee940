// Deals a batch's problems to kernels by their size.
#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "batched/batch.hpp"
#include "batched/tuned/arguments.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::batched::tuned {

inline constexpr std::array small_orders{2, 4, 8, 12, 16, 24, 32};

// Why a tuned kernel gives way.
inline constexpr const char* too_large = "the problems or their strides are too large";

template <class T>
Index small_shared_bytes(int order, int lines) {
  return Index{small_threads / team_for(order)} * lines * line_length<T>(order) * Index{sizeof(T)};
}

// The problems whose larger dimension is at most `limit`, and above that of the class before.
struct SizeClass {
  int limit;
  Index first;  // The share's problems count from this one of the batch, and lie within `length`.
  Index length;
  Share share;

  [[nodiscard]] bool small() const { return limit <= small_orders.back(); }

  template <class T>
  [[nodiscard]] RawBatch<T> raw(const BatchView<T>& whole) const {
    if (!is_given(whole)) return {};
    const BatchView<T> part = whole.slice(first, length);
    const gabbro_batch_view& view = part.c_view();
    const auto sizes = [](const gabbro_address& address) { return Pointer<const i32>(address).raw(); };
    return {part.data().raw(),     shape_of(view),        table_of(view).raw(),
            sizes(view.each_rows), sizes(view.each_cols), sizes(view.each_leading)};
  }

  // Launches groups that go through the problems' parts.
  template <class Arguments>
  void launch_groups(Queue& queue, const KernelId& kernel, Grid grid, Index parts, const Arguments& arguments) const {
    grid.groups = groups(queue, kernel, grid, length * parts);
    launch_tuned(queue, kernel, grid, arguments);
  }

  // Launches the family's kernel for this class of small matrices: a team for each part, with `lines` lines.
  template <const KernelFamily* Family, class T, class Arguments>
  void launch_small(Queue& queue, int lines, Index parts, const Arguments& arguments) const {
    static constexpr auto id = [](const char* name) { return KernelId{Family, name, variant_of<T>, true}; };
    static constexpr std::array<KernelId, small_orders.size()> kernels{
        id("up_to_2"), id("up_to_4"), id("up_to_8"), id("up_to_12"), id("up_to_16"), id("up_to_24"), id("up_to_32")};
    const Index teams = small_threads / team_for(limit);
    const Grid grid{.groups = (length * parts + teams - 1) / teams,
                    .shared_bytes = small_shared_bytes<T>(limit, lines),
                    .threads = small_threads};
    launch_tuned(queue, kernels.at(std::ranges::find(small_orders, limit) - small_orders.begin()), grid, arguments);
  }

 private:
  [[nodiscard]] Index groups(Queue& queue, const KernelId& kernel, const Grid& shape, Index wanted) const;
};

// A call of a routine, with all of its operands.
class Call {
 public:
  Call(Queue& queue, const Problems& problems, std::initializer_list<gabbro_batch_view> operands);

  // Whether tuned kernels may run, and can address the operands, whose strides and sizes they hold in fewer bits.
  [[nodiscard]] bool possible() const { return possible_; }

  // Whether no operand has a table.
  [[nodiscard]] bool regular() const { return regular_; }

  // Calls body for each class that may hold some of the matrices, the largest first. Where their sizes vary, they are
  // sorted on the device, and only it knows how many each class has.
  void for_each_class(const gabbro_batch_view& matrices, const std::function<void(const SizeClass&)>& body) const;

  // Calls body for runs of at most `longest` problems, unsorted.
  void for_each_slice(int limit, Index longest, const std::function<void(const SizeClass&)>& body) const;

 private:
  Queue& queue_;
  Problems problems_;
  bool possible_;
  bool regular_;
};

// Whether the elements of a row lie closer than those of a column.
bool is_by_rows(const gabbro_batch_view& view);

// Into how many parts, of at least `least` columns, to cut each problem so that the chip has work for all its threads.
i32 parts_for(const Queue& queue, Index problems, Index threads_each, Index columns, Index least);

inline int threads_for_rows(Index rows, int rows_per_thread) {
  const Index per_warp = Index{cuda::warp_size} * rows_per_thread;
  return static_cast<int>(std::max<Index>(1, (rows + per_warp - 1) / per_warp)) * cuda::warp_size;
}

}  // namespace gabbro::impl::batched::tuned
