#include "batched/failures.hpp"

#include "runtime/launch.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(batched_failures);

namespace batched {
namespace {

struct FailureKernels {
  GABBRO_PORTABLE_KERNELS(batched_failures, float, i32);
#include "batched/failures.cl"
};

}  // namespace

void count_failures(Queue& queue, VectorView<const i32> info, Pointer<i64> count, Pointer<i64> first) {
  using Tally = FailureKernels::tally_failures;
  const Index groups = groups_for<Tally>(queue, info.size());
  const Index shared_bytes = 2 * Index{sizeof(i64)} * queue.traits().group_size;
  const Array<i64> workspace(queue, 2 * groups + 2);
  const Pointer<i64> counts = workspace.data();
  const Pointer<i64> firsts = counts + groups;
  const Pointer<i64> for_host = firsts + groups;
  // An empty view may name any memory, or none.
  const Pointer<const i32> data = info.size() > 0 ? info.data() : Pointer<const i32>();

  launch(queue, {.groups = groups, .shared_bytes = shared_bytes},
         Tally{.n = info.size(), .info = data, .stride = info.stride(), .counts = counts, .firsts = firsts});
  launch(queue, {.shared_bytes = shared_bytes},
         Tally{.n = groups,
               .given_counts = counts,
               .given_firsts = firsts,
               .counts = count.on_host() ? for_host : count,
               .firsts = first.on_host() ? for_host + 1 : first});
  if (!count.on_host() && !first.on_host()) return;
  std::array<i64, 2> results{};
  queue.download(for_host, results.data(), 2);
  if (count.on_host()) *count.raw() = results[0];
  if (first.on_host()) *first.raw() = results[1];
}

}  // namespace batched
}  // namespace gabbro::impl
