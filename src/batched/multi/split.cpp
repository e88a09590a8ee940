#include "batched/multi/split.hpp"

#include <algorithm>
#include <deque>
#include <gabbro/batch_view.hpp>

#include "batched/multi/chunk.hpp"
#include "core/transfer/link.hpp"
#include "core/transfer/room.hpp"

namespace gabbro::impl::batched {
namespace {

// One arrives, one is worked on, and one leaves.
constexpr Index chunks_at_once = 3;
constexpr Index usual_chunk_bytes = Index{32} << 20;

// Where each queue's run of problems ends, so that the work is in proportion to the shares.
std::vector<Index> ends_of_runs(const Team& team, const HostBatch& batch) {
  const gabbro_batch_view& view = batch.operands.front().view;
  const bool sizes_vary = view.each_rows.handle != nullptr || view.each_cols.handle != nullptr;
  const auto work = [&](Index problem) {
    if (batch.active != nullptr && batch.active[problem] == 0) return 0.0;
    if (!sizes_vary) return 1.0;
    const auto [a, fault] = locate(view, problem);
    return fault != 0 ? 0.0 : static_cast<double>(a.rows * a.cols) * static_cast<double>(std::min(a.rows, a.cols));
  };
  double total = 0;
  for (Index problem = 0; problem < batch.count; ++problem) total += work(problem);
  double shares = 0;
  for (const Member& member : team) shares += member.share;

  std::vector<Index> ends;
  double owed = 0;
  Index end = 0;
  for (const Member& member : team) {
    owed += total * (member.share / shares);
    while (end < batch.count && work(end) <= 2 * owed) owed -= work(end++);
    ends.push_back(end);
  }
  ends.back() = batch.count;
  return ends;
}

gabbro_batch_view slice_of(const gabbro_batch_view& view, Index first, Index count) {
  if (view.type == GABBRO_INT32) return BatchView<i32>(view).slice(first, count).c_view();
  return with_scalar_type(view.type, "the batch", [&]<class T>(T) -> gabbro_batch_view {
    return BatchView<T>(view).slice(first, count).c_view();
  });
}

// One queue's problems.
class Run {
 public:
  // The chunks leave half of the room to the routine.
  Run(Queue& queue, Index room, const HostBatch& batch, Index first, Index end)
      : queue_(queue), batch_(batch), first_(first), end_(end) {
    if (first == end || queue.traits().backend == Backend::cpu) return;
    const Index each = bytes_of_problem(batch);
    const Index wanted = std::max(usual_chunk_bytes / each, Index{2} * queue.traits().compute_units);
    const Index most = std::min(room / (2 * chunks_at_once), queue.traits().max_alloc_bytes) / each;
    capacity_ = std::clamp<Index>(std::min(wanted, most), 1, end - first);
    const Index turns = (end - first + capacity_ - 1) / capacity_;
    while (std::ssize(chunks_) < std::min(turns, most > 0 ? chunks_at_once : 1)) {
      chunks_.emplace_back(queue, batch, capacity_);
    }
  }

  void run(Crew& crew, const BatchRoutine& routine) {
    if (first_ == end_) return;
    if (chunks_.empty()) return run_in_place(routine);
    const Index turns = (end_ - first_ + capacity_ - 1) / capacity_;
    const Index at_once = std::ssize(chunks_);
    Link link(crew, queue_);
    // Each direction has one job for each turn, so a turn's number gives its tickets.
    const auto upload = [&](Index turn) {
      if (turn >= turns) return;
      link.up.post([this, &link, turn, at_once](Mover& mover) {
        link.down.await(turn + 1 - at_once);
        const Index first = first_ + turn * capacity_;
        chunks_[turn % at_once].upload(mover, first, std::min(capacity_, end_ - first));
      });
    };
    for (Index turn = 0; turn < at_once; ++turn) upload(turn);
    for (Index turn = 0; turn < turns; ++turn) {
      Chunk& chunk = chunks_[turn % at_once];
      link.up.await(turn + 1);
      chunk.run(queue_, routine);
      link.down.post([&chunk, done = link.mark()](Mover& mover) {
        done->finish();
        chunk.download(mover);
      });
      upload(turn + at_once);
    }
    link.finish();
  }

 private:
  void run_in_place(const BatchRoutine& routine) const {
    const Index count = end_ - first_;
    std::vector<gabbro_batch_view> views;
    views.reserve(batch_.operands.size());
    for (const HostOperand& operand : batch_.operands) views.push_back(slice_of(operand.view, first_, count));
    const auto part = [&](const i32* all) {
      return all == nullptr ? gabbro_vector_view{} : VectorView(Pointer(all + first_), count).c_view();
    };
    routine(queue_, views, part(batch_.info), part(batch_.active));
  }

  Queue& queue_;
  const HostBatch& batch_;
  Index first_;
  Index end_;
  Index capacity_ = 0;
  std::deque<Chunk> chunks_;
};

}  // namespace

// Each operand may bring two sizes, beside the problem's info and its flag.
Index bytes_of_problem(const HostBatch& batch) {
  constexpr Index two_integers = 2 * sizeof(i32);
  Index bytes = two_integers;
  for (const auto& [view, role, written] : batch.operands) {
    bytes += view.rows * view.cols * bytes_of_element(view.type) + two_integers;
  }
  return bytes;
}

void split_batch(const Team& team, const HostBatch& batch, const BatchRoutine& routine) {
  const std::vector<Index> ends = ends_of_runs(team, batch);
  Crew crew;
  std::deque<Run> runs;
  std::vector<Crew::Task> tasks;
  for (std::size_t q = 0; q < team.size(); ++q) {
    Queue& queue = *team[q].queue;
    // Earlier work may still use the batch, or memory that the pool hands out.
    queue.finish();
    Run& run =
        runs.emplace_back(queue, room_of(queue, sharers_of(team, queue)), batch, q == 0 ? 0 : ends[q - 1], ends[q]);
    tasks.emplace_back([&] { run.run(crew, routine); });
  }
  crew.run(tasks);
}

}  // namespace gabbro::impl::batched
