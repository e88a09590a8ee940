// How the CPU's threads find problems, share them out, and gather small ones of one shape for the lanes of a vector.
#pragma once

#include <atomic>
#include <new>

#include "batched/cpu/routines.hpp"
#include "batched/teams.hpp"

namespace gabbro::impl::cpu {

// The table for the widest vectors that the processor has, and GABBRO_CPU_VECTORS allows.
template <class T>
const Routines<T>& widest_routines();

// The checks that the portable kernels make.
template <class T>
struct Checks {
  GABBRO_KERNEL_TYPES(T, i32);
#include "batched/batch.cl"
#include "batched/flaws.cl"
};
using Batches = Checks<float>;
using Located = Batches::Located;

template <class T>
class Operand {
 public:
  explicit Operand(const BatchView<T>& view)
      : data_(view.data().raw()),
        shape_(shape_of(view.c_view())),
        table_(table_of(view.c_view()).raw()),
        rows_(Pointer<const i32>(view.c_view().each_rows).raw()),
        cols_(Pointer<const i32>(view.c_view().each_cols).raw()),
        leading_(Pointer<const i32>(view.c_view().each_leading).raw()) {}

  [[nodiscard]] Located locate(i64 problem) const {
    return Batches::locate(problem, shape_, table_, rows_, cols_, leading_);
  }

  [[nodiscard]] Dense<T> matrix(const Located& place, i32 rows, i32 cols) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds the caller's pointers
    T* const first = shape_.by_pointer != 0 ? reinterpret_cast<T*>(place.start) : data_ + place.start;
    return {first, place.row_stride, place.col_stride, rows, cols};
  }

 private:
  T* data_;
  BatchShape shape_;
  const i64* table_;
  const i32* rows_;
  const i32* cols_;
  const i32* leading_;
};

// Problems that wait for others of their shape, by their number of rows. run(problems) takes a full set of lanes.
template <class Problem, class Run>
class Gatherer {
 public:
  Gatherer(i32 lanes, Run run) : lanes_(lanes), run_(run) {}

  // `rest` tells shapes with as many rows apart.
  // make() builds the problem in its place, since copying what has just been written would stall.
  template <class Make>
  void add(i32 rows, i32 rest, const Make& make) {
    const i32 bin = rows - 1;
    if (counts_[bin] > 0 && rests_[bin] != rest) flush(bin);
    rests_[bin] = rest;
    new (&waiting_[bin][counts_[bin]++]) Problem(make());
    if (counts_[bin] == lanes_) flush(bin);
  }

  void finish() {
    for (i32 bin = 0; bin < most_lane_order; ++bin) {
      if (counts_[bin] > 0) flush(bin);
    }
  }

 private:
  void flush(i32 bin) {
    Problem* const set = waiting_[bin];
    std::fill(set + counts_[bin], set + lanes_, set[0]);
    run_(set);
    counts_[bin] = 0;
  }

  i32 lanes_;
  Run run_;
  i32 counts_[most_lane_order] = {};
  i32 rests_[most_lane_order] = {};
  Problem waiting_[most_lane_order][most_lanes];
};

// Hands out runs of problems to whichever thread asks next. No result depends on who computes it.
class Dealer {
 public:
  Dealer(const Problems& problems, Index work, Index threads);

  template <class Body>
  void for_each_active(const Body& body) {
    for (Index first = 0; (first = next_.fetch_add(run_, std::memory_order_relaxed)) < count_;) {
      const Index end = std::min(first + run_, count_);
      for (Index problem = first; problem < end; ++problem) {
        if (Batches::is_active(active_, problem)) body(problem);
      }
    }
  }

 private:
  Index count_;
  const i32* active_;
  Index run_;
  std::atomic<Index> next_{0};
};

// How many threads `work` is worth, and the limit on workspace has room for. It is 0 if there is no room for one.
Index threads_for(Queue& queue, Index count, Index work, Index batch_bytes, Index scratch_bytes);

// The bytes that a batch is known to have.
template <class T>
Index known_bytes(const BatchView<T>& a) {
  const bool known = !a.sizes_vary() && (a.stride() > 0 || table_of(a.c_view()));
  return known ? batched::work_of(a.count(), a.rows(), a.cols(), sizeof(T)) : 0;
}

// Runs body(dealer, scratch) on each thread, unless the scratch space would be too large.
template <class R, class Body>
bool share_out(Queue& queue, const Problems& problems, Index work, Index batch_bytes, Index scratch_reals,
               const Body& body) {
  constexpr Index page = 4096;
  if (scratch_reals > Index{1} << 40) return false;
  const Index bytes_each = (scratch_reals * Index{sizeof(R)} + page - 1) / page * page;
  const Index threads = threads_for(queue, problems.count, work, batch_bytes, bytes_each);
  if (threads == 0) return false;
  const Array<char> scratch(queue, threads * bytes_each + line_bytes);
  char* const start = scratch.data().raw();
  char* const aligned = start + (0 - reinterpret_cast<std::uintptr_t>(start)) % line_bytes;
  Dealer dealer(problems, work, threads);
  launch_on_cpu(queue, threads,
                [&](HostGroup group) { body(dealer, reinterpret_cast<R*>(aligned + group.id * bytes_each)); });
  return true;
}

}  // namespace gabbro::impl::cpu
