#include "dense/large/interchanges.hpp"

#include <algorithm>
#include <numeric>

#include "blas/interchange.hpp"
#include "runtime/launch.hpp"

namespace gabbro::impl::dense::large {
namespace {

// Reads each column once and in order, which memory serves faster than the interchanges one by one.
template <class T>
void gather_rows(Queue& host, MatrixView<T> a, const std::vector<i32>& sources) {
  launch_on_cpu(host, cpu_groups_for(host, a.rows() * a.cols()), [&](HostGroup group) {
    std::vector<T> kept(sources.size());
    for (Index j = group.id; j < a.cols(); j += group.count) {
      T* const column = (a.data() + j * a.col_stride()).raw();
      std::copy_n(column, kept.size(), kept.begin());
      for (std::size_t i = 0; i < kept.size(); ++i) column[i] = kept[sources[i]];
    }
  });
}

}  // namespace

// A lane keeps three threads busy.
LeftInterchanges::LeftInterchanges(const Problem& problem, const Plan& plan, const Progress& progress)
    : a_(problem.a),
      plan_(plan),
      progress_(progress),
      early_steps_(std::min(plan.passes.back().first, plan.steps())),
      pivots_(static_cast<std::size_t>(plan.order)),
      host_(make_host_queue(std::max(host_threads() - 3, host_threads() / 2))) {}

void LeftInterchanges::begin(Crew& crew) {
  for (Index step = 0; step < early_steps_; ++step) crew.await([&]() -> bool { return progress_.on_host[step]; });
  take_pivots(0, early_steps_);
  for (Index step = 0; step + 1 < early_steps_; ++step) {
    crew.await([&] { return progress_.readers[step] == 0; });
    const Index end = plan_.start(step + 1);
    interchange(plan_.start(step), end, end, std::min(plan_.start(early_steps_), plan_.order));
  }
}

AnyView LeftInterchanges::finish() {
  take_pivots(early_steps_, plan_.steps());
  interchange(0, plan_.start(early_steps_), plan_.start(early_steps_), plan_.order);
  for (Index step = early_steps_; step < plan_.steps(); ++step) {
    interchange(plan_.start(step), plan_.start(step + 1), plan_.start(step + 1), plan_.order);
  }
  return as_column<i32>(pivots_).c_view();
}

// The clamp keeps a device's fault from becoming an access outside the matrix.
void LeftInterchanges::take_pivots(Index first_step, Index end_step) {
  const i32* const within_blocks = Pointer<const i32>(progress_.scalars.data).raw();
  for (Index step = first_step; step < end_step; ++step) {
    const Index top = plan_.start(step);
    for (Index k = top; k < top + plan_.depth(step); ++k) {
      pivots_[k] = static_cast<i32>(std::clamp(top + within_blocks[k], k + 1, a_.rows));
    }
  }
}

void LeftInterchanges::interchange(Index first_col, Index end_col, Index first, Index end) {
  if (first >= end || first_col == end_col) return;
  const Index rows = a_.rows - first;
  with_type_of(a_, [&]<class T>(T) {
    const MatrixView<T> columns = typed<T>(columns_of(a_, first_col, end_col - first_col));
    if (a_.row_stride != 1 || rows > 16 * (end - first)) {
      return interchange_rows(*host_, columns, Pointer<const i32>(pivots_.data()), first, end);
    }
    std::vector<i32> sources(static_cast<std::size_t>(rows));
    std::iota(sources.begin(), sources.end(), 0);
    for (Index k = first; k < end; ++k) std::swap(sources[k - first], sources[pivots_[k] - 1 - first]);
    gather_rows(*host_, columns.block(first, 0, rows, columns.cols()), sources);
  });
}

}  // namespace gabbro::impl::dense::large
