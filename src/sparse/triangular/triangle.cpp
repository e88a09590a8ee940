#include "sparse/triangular/triangle.hpp"

#include "runtime/cuda/geometry.hpp"
#include "runtime/launch.hpp"
#include "sparse/triangular/first_row.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sparse_substitution);
GABBRO_DECLARE_FAMILY(tuned_sparse_substitution);

namespace {

using Tuning = SubstitutionTuning;

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(sparse_substitution, T, i32);
#include "sparse/triangular/substitute.cl"
};

// The portable kernel's arguments describe a pass over the rows for its twins too.
template <class T>
using Pass = typename Kernels<T>::substitute;

template <class T>
void substitute_on_host(const Pass<T>& pass, Index first, Index end) {
  const i32* const order = pass.order.raw();
  const i32* const offsets = pass.offsets.raw();
  const i32* const columns = pass.columns.raw();
  const T* const values = pass.values.raw();
  const T* const inverses = pass.inverses.raw();
  const T* const b = pass.b.raw();
  const T* const known = pass.known.raw();
  T* const x = pass.x.raw();
  const i32 conjugated = pass.conjugated;
  for (Index place = first; place < end; ++place) {
    const i32 row = order[place];
    T sum = b[row];
    if (known != nullptr) {
      sum = Kernels<T>::less_terms(sum, offsets[place], offsets[place + 1], 1, conjugated, columns, values, known);
    }
    x[row] = inverses != nullptr ? mul(sum, Kernels<T>::conjugate_if(conjugated, inverses[place])) : sum;
  }
}

template <class T>
void substitute_by_levels(Queue& queue, const SubstitutionPlan& plan, Pass<T> pass) {
  if (plan.rows.on_host && pass.stop && *pass.stop.raw() != 0) return;
  for (const LevelLaunch& levels : plan.launches) {
    if (plan.rows.on_host) {
      launch_on_cpu(queue, levels.groups, [&](HostGroup group) {
        substitute_on_host<T>(pass, levels.first_place_of(group.id), levels.first_place_of(group.id + 1));
      });
    } else {
      pass.first_level = levels.first_level;
      pass.end_level = levels.end_level;
      launch(queue, {.groups = levels.groups, .shared_bytes = queue.traits().group_size * Index{sizeof(T)}}, pass);
    }
  }
}

template <class T>
void substitute_on_cuda(Queue& queue, const SubstitutionPlan& plan, const Pass<T>& pass) {
  static constexpr KernelId kernel{&tuned_sparse_substitution_family, "substitute", variant_of<T>, true};
  constexpr Index warps_per_group = Tuning::threads / cuda::warp_size;
  const Index n = plan.rows.order.size();
  // The last one counts the tickets.
  const Array<Letter<T>> letters(queue, n + 1);
  queue.zero(letters.data(), letters.size());
  const SubstitutionArguments<T> arguments{.warps = plan.warps.data().raw(),
                                           .order = pass.order.raw(),
                                           .offsets = pass.offsets.raw(),
                                           .columns = pass.columns.raw(),
                                           .values = pass.values.raw(),
                                           .inverses = pass.inverses.raw(),
                                           .b = pass.b.raw(),
                                           .x = pass.x.raw(),
                                           .letters = letters.data().raw(),
                                           .tickets = reinterpret<i32>(letters.data() + n).raw(),
                                           .stop = pass.stop.raw(),
                                           .warp_count = static_cast<i32>(plan.warps.size()),
                                           .conjugated = pass.conjugated != 0};
  const Index groups = (plan.warps.size() - 1) / warps_per_group + 1;
  const Index most = plan.rows.depth > Tuning::levels_per_launch ? Tuning::levels_per_launch / warps_per_group : groups;
  for (Index left = groups; left > 0; left -= most) {
    launch_tuned(queue, kernel,
                 {.groups = std::min(left, most), .shared_bytes = sizeof(i32), .threads = Tuning::threads}, arguments);
  }
}

// Only the last pass writes x, which may be b.
template <class T>
void sweep(Queue& queue, const SubstitutionPlan& plan, Pass<T> pass, Index sweeps) {
  const Index n = plan.rows.order.size();
  const std::array<Array<T>, 2> iterates{Array<T>(queue, n), Array<T>(queue, sweeps > 1 ? n : 0)};
  const Pointer<T> x = pass.x;
  pass.known = {};
  for (Index k = 0; k <= sweeps; ++k) {
    pass.x = k == sweeps ? x : iterates.at(k % 2).data();
    substitute_by_levels<T>(queue, plan, pass);
    pass.known = pass.x;
  }
}

}  // namespace

template <class T>
void gather_entries(Queue& queue, const Array<i32>& sources, Pointer<const T> values, Pointer<T> gathered) {
  launch_over(queue, sources.size(),
              typename Kernels<T>::gather_entries{
                  .count = sources.size(), .sources = sources.data(), .values = values, .gathered = gathered});
}

template <class T>
Index first_zero_diagonal(Queue& queue, const Array<i32>& diagonal, Pointer<const T> values) {
  return first_row_at_fault(queue, diagonal.size(), [&](Index count, Pointer<i32> found) {
    launch_over(queue, count,
                typename Kernels<T>::find_zero_diagonal{
                    .n = count, .diagonal = diagonal.data(), .values = values, .found = found});
  });
}

template <class T>
SparseTriangle<T>::SparseTriangle(const Queue& queue, const NarrowCsr<T>& a, Triangle triangle, Diagonal diagonal,
                                  Index sweeps)
    : offsets_(a.offsets.borrow()),
      columns_(a.columns.borrow()),
      values_(a.values.data()),
      triangle_(triangle),
      diagonal_(diagonal),
      sweeps_(std::min(sweeps, a.rows)),
      home_(queue.shared_stream()) {}

// Another queue's pool would hand a plan's memory out again while work on the first queue may still read it.
template <class T>
SparseTriangle<T>::~SparseTriangle() {
  try {
    if (planned_elsewhere_ && !home_->capturing()) home_->finish();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the queue's next call reports a lost device
  }
}

template <class T>
auto SparseTriangle<T>::make_plan(Queue& queue, SquarePattern& pattern, Op op) const -> Planned {
  require(!queue.stream().capturing(), "this triangular solve has no plan yet, and making one cannot be captured in ",
          "a graph; solve once with the same op first");
  planned_elsewhere_ = planned_elsewhere_ || queue.shared_stream() != home_;
  SubstitutionPlan plan(queue, pattern, triangle_, op != Op::none, sweeps_ > 0);
  Array<T> values(queue, plan.sources.size());
  Array<T> inverses(queue, diagonal_ == Diagonal::unit ? 0 : plan.diagonal.size());
  return {std::move(plan), std::move(values), std::move(inverses)};
}

template <class T>
void SparseTriangle<T>::fill(Queue& queue, const Planned& planned) const {
  gather_entries<T>(queue, planned.plan.sources, values_, planned.values.data());
  if (planned.inverses.size() == 0) return;
  launch_over(queue, planned.inverses.size(),
              typename Kernels<T>::invert_diagonal{.n = planned.inverses.size(),
                                                   .order = planned.plan.rows.order.data(),
                                                   .diagonal = planned.plan.diagonal.data(),
                                                   .values = values_,
                                                   .inverses = planned.inverses.data()});
}

template <class T>
const SubstitutionPlan& SparseTriangle<T>::plan(Queue& queue, SquarePattern& pattern, Op op) {
  return plans_.at(op == Op::none ? 0 : 1).emplace(make_plan(queue, pattern, op)).plan;
}

template <class T>
void SparseTriangle<T>::refresh(Queue& queue) const {
  const std::scoped_lock lock(planning_);
  for (const std::optional<Planned>& planned : plans_) {
    if (planned) fill(queue, *planned);
  }
}

// A new plan is waited for, so that other queues can use it too.
template <class T>
auto SparseTriangle<T>::planned(Queue& queue, Op op) const -> const Planned& {
  const std::scoped_lock lock(planning_);
  std::optional<Planned>& known = plans_.at(op == Op::none ? 0 : 1);
  if (known) return *known;
  SquarePattern pattern(offsets_, columns_);
  Planned made = make_plan(queue, pattern, op);
  fill(queue, made);
  queue.finish();
  return known.emplace(std::move(made));
}

template <class T>
Index SparseTriangle<T>::zero_diagonal(Queue& queue) const {
  if (diagonal_ == Diagonal::unit) return -1;
  return first_zero_diagonal(queue, planned(queue, Op::none).plan.diagonal, values_);
}

template <class T>
Array<T> SparseTriangle<T>::diagonal_entries(Queue& queue) const {
  if (diagonal_ == Diagonal::unit) return {};
  const Array<i32>& places = planned(queue, Op::none).plan.diagonal;
  Array<T> entries(queue, places.size());
  gather_entries<T>(queue, places, values_, entries.data());
  return entries;
}

template <class T>
void SparseTriangle<T>::solve(Queue& queue, Op op, Pointer<const T> b, Pointer<T> x, StopFlag stop) const {
  const auto& [plan, values, inverses] = planned(queue, op);
  const Pass<T> pass{.entries_per_lane = Tuning::entries_per_lane,
                     .conjugated = op == Op::adjoint ? 1 : 0,
                     .starts = plan.rows.starts.data(),
                     .order = plan.rows.order.data(),
                     .offsets = plan.rows.offsets.data(),
                     .columns = plan.columns.data(),
                     .values = values.data(),
                     .inverses = inverses.data(),
                     .b = b,
                     .known = x,
                     .x = x,
                     .stop = stop};
  if (sweeps_ > 0) return sweep<T>(queue, plan, pass, sweeps_);
  if (plan.warps.size() > 0) return substitute_on_cuda<T>(queue, plan, pass);
  substitute_by_levels<T>(queue, plan, pass);
}

#define INSTANTIATE(T)                                                                   \
  template class SparseTriangle<T>;                                                      \
  template void gather_entries(Queue&, const Array<i32>&, Pointer<const T>, Pointer<T>); \
  template Index first_zero_diagonal(Queue&, const Array<i32>&, Pointer<const T>);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
