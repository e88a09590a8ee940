// Launches the tuned kernels for eigenvalues and singular values.
#include "batched/eigen/arguments.hpp"

#include "batched/eigen/eigen.hpp"
#include "batched/tuned/classes.hpp"
#include "blas/region.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_eigh);
GABBRO_DECLARE_FAMILY(tuned_svd);

namespace batched::tuned {
namespace {

int lanes_for(int rows) { return rows <= cuda::warp_size ? team_for(rows) : threads_for_rows(rows, 1); }

// More groups would push each other's matrices out of L2.
template <class T>
void eigh_in_workspace(Queue& queue, const SizeClass& sized, EighArguments<T> arguments) {
  static constexpr KernelId kernel{&tuned_eigh_family, "spilled", variant_of<T>, true};
  const EighRoom<T> room(arguments.limit);
  const Index each = Index{room.leading} * arguments.limit;
  const Index groups = std::min(sized.length, (Index{48} << 20) / (each * Index{sizeof(T)}));
  const Array<T> workspace(queue, groups * each);
  arguments.workspace = workspace.data().raw();
  launch_tuned(queue, kernel, {.groups = groups, .shared_bytes = room.matrix, .threads = arguments.team}, arguments);
}

// For problems of no more than `limit` rows or columns. No U or V has more than `most_cols` columns.
template <class T>
SvdRoom svd_room(const BatchView<const T>& a, Index most_cols, Index limit) {
  const auto cut = [limit](Index size) { return static_cast<int>(std::min(size, limit)); };
  const int rows = cut(std::max(a.rows(), a.cols()));
  const int order = cut(std::min(a.rows(), a.cols()));
  SvdRoom room{};
  const auto take = [&room](int count, int size) {
    return std::exchange(room.bytes, (room.bytes + count * size + 15) / 16 * 16);
  };
  room.order = order;
  room.tall_leading = rows | 1;
  room.square_leading = order | 1;
  take(4 * order, sizeof(RealOf<T>));
  room.taus = take(2 * order, sizeof(T));
  room.diagonals = take(2 * order, sizeof(RealOf<T>));
  room.sums = take(rows > cuda::warp_size ? 2 * EighRoom<T>::most_warps : 0, sizeof(T));
  room.tall = take(room.tall_leading * std::max(order, cut(most_cols)), sizeof(T));
  room.square = take(most_cols > 0 ? room.square_leading * order : 0, sizeof(T));
  return room;
}

}  // namespace

template <class T>
bool eigh(Queue& queue, const Problems& problems, StoredHermitian<T> a, BatchView<RealOf<T>> values,
          BatchView<T> vectors) {
  static constexpr KernelId by_teams{&tuned_eigh_family, "small", variant_of<T>, true};
  static constexpr KernelId by_groups{&tuned_eigh_family, "large", variant_of<T>, true};
  const Call call(queue, problems, {a.matrices.c_view(), values.c_view(), vectors.c_view()});
  const Index order = std::min(a.matrices.rows(), a.matrices.cols());
  if (!call.possible() || order > eigh_most_threads) return give_way(queue, "batched eigh", too_large);
  call.for_each_class(a.matrices.c_view(), [&](const SizeClass& sized) {
    const auto limit = static_cast<int>(std::min<Index>(sized.limit, order));
    const bool within_warp = limit <= cuda::warp_size;
    const EighArguments<T> arguments{.share = sized.share,
                                     .a = sized.raw(a.matrices),
                                     .values = sized.raw(values),
                                     .vectors = sized.raw(vectors),
                                     .workspace = nullptr,
                                     .limit = limit,
                                     .team = lanes_for(limit),
                                     .has_vectors = is_given(vectors),
                                     .upper = a.upper,
                                     .conjugated = a.conjugated};
    const Index bytes = EighRoom<T>(limit).bytes;
    if (bytes > queue.traits().shared_bytes) return eigh_in_workspace(queue, sized, arguments);
    if (!within_warp) {
      return sized.launch_groups(queue, by_groups, {.shared_bytes = bytes, .threads = arguments.team}, 1, arguments);
    }
    const Index teams = eigh_small_threads / arguments.team;
    const Grid grid{
        .groups = (sized.length + teams - 1) / teams, .shared_bytes = teams * bytes, .threads = eigh_small_threads};
    launch_tuned(queue, by_teams, grid, arguments);
  });
  return true;
}

template <class T>
bool svd(Queue& queue, const Problems& problems, BatchView<const T> a, BatchView<RealOf<T>> values, BatchView<T> u,
         BatchView<T> v) {
  static constexpr KernelId kernel{&tuned_svd_family, "teams", variant_of<T>, true};
  const Call call(queue, problems, {a.c_view(), values.c_view(), u.c_view(), v.c_view()});
  const Index rows = std::max(a.rows(), a.cols());
  const Index most_cols = std::max(std::min(u.cols(), a.rows()), std::min(v.cols(), a.cols()));
  if (!call.possible() || rows > eigh_most_threads ||
      svd_room(a, most_cols, rows).bytes > queue.traits().shared_bytes) {
    return give_way(queue, "batched SVD", too_large);
  }
  call.for_each_class(a.c_view(), [&](const SizeClass& sized) {
    const auto limit = static_cast<int>(std::min<Index>(sized.limit, rows));
    const SvdArguments<T> arguments{.share = sized.share,
                                    .a = sized.raw(a),
                                    .values = sized.raw(values),
                                    .u = sized.raw(u),
                                    .v = sized.raw(v),
                                    .room = svd_room(a, most_cols, limit),
                                    .team = lanes_for(limit),
                                    .has_u = is_given(u),
                                    .has_v = is_given(v)};
    const int threads = std::max(arguments.team, cuda::warp_size);
    const Index teams = threads / arguments.team;
    SizeClass rounds = sized;
    rounds.length = divide_up(sized.length, teams);
    rounds.launch_groups(queue, kernel, {.shared_bytes = teams * arguments.room.bytes, .threads = threads}, 1,
                         arguments);
  });
  return true;
}

#define GABBRO_INSTANTIATE(T)                                                                          \
  template bool eigh(Queue&, const Problems&, StoredHermitian<T>, BatchView<RealOf<T>>, BatchView<T>); \
  template bool svd(Queue&, const Problems&, BatchView<const T>, BatchView<RealOf<T>>, BatchView<T>, BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched::tuned
}  // namespace gabbro::impl
