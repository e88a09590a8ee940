// Launches the tuned products with Q.
#include <bit>

#include "batched/tuned/classes.hpp"
#include "batched/tuned/tuned.hpp"
#include "blas/region.hpp"
#include "runtime/log.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(tuned_apply_q);

namespace batched::tuned {
namespace {

// It returns false if the teams' lines do not fit.
template <class T>
bool by_teams(Queue& queue, const SizeClass& sized, Index columns, ApplyQArguments<T> arguments) {
  static constexpr auto id = [](const char* name) {
    return KernelId{&tuned_apply_q_family, name, variant_of<T>, true};
  };
  static constexpr std::array kernels{id("up_to_4"), id("up_to_8"), id("up_to_16"), id("up_to_32")};
  const int team = team_for(std::max(sized.limit, 4));
  const Index bytes = small_shared_bytes<T>(team, team);
  if (bytes > queue.traits().shared_bytes) return false;
  arguments.parts = parts_for(queue, sized.length, team, columns, team);
  const Grid grid{.groups = divide_up(sized.length * arguments.parts, small_threads / team),
                  .shared_bytes = bytes,
                  .threads = small_threads};
  launch_tuned(queue, kernels.at(std::countr_zero(static_cast<u32>(team)) - 2), grid, arguments);
  return true;
}

template <class T>
void by_groups(Queue& queue, const SizeClass& sized, Index rows, Index columns, ApplyQArguments<T> arguments) {
  static constexpr KernelId kernel{&tuned_apply_q_family, "large", variant_of<T>, true};
  const Index widest = has_imaginary<T> ? 32 : 64;
  arguments.blocking = {.depth = 32,
                        .span = static_cast<i32>(std::clamp<Index>(divide_up(columns, 16) * 16, 32, widest))};
  const int threads = std::min(threads_for_rows(rows, rows <= 64 ? 1 : 2), large_threads);
  arguments.parts = parts_for(queue, sized.length, Index{4} * threads, columns, 32);
  const Grid grid{.shared_bytes = arguments.blocking.template bytes<T>(), .threads = threads};
  sized.launch_groups(queue, kernel, grid, arguments.parts, arguments);
}

}  // namespace

template <class T>
bool apply_q(Queue& queue, const Problems& problems, std::optional<FormOfQ> form, BatchView<const T> a,
             BatchView<const T> tau, BatchView<T> c) {
  const Call call(queue, problems, {a.c_view(), tau.c_view(), c.c_view()});
  if (!call.possible()) return give_way(queue, "batched product with Q", too_large);
  gabbro_batch_view heights = a.c_view();
  heights.cols = 0;
  heights.each_cols = {};
  call.for_each_class(heights, [&](const SizeClass& sized) {
    const ApplyQArguments<T> arguments{.share = sized.share,
                                       .a = sized.raw(a),
                                       .tau = sized.raw(tau),
                                       .c = sized.raw(c),
                                       .blocking = {},
                                       .parts = 1,
                                       .adjoint = form && form->adjoint,
                                       .conjugated = form && form->conjugated,
                                       .forms = !form,
                                       .a_by_rows = is_by_rows(a.c_view()),
                                       .c_by_rows = is_by_rows(c.c_view())};
    const Index rows = std::min<Index>(a.rows(), sized.limit);
    const Index columns = form ? c.cols() : std::min(c.cols(), rows);
    if (!sized.small() || !by_teams(queue, sized, columns, arguments))
      by_groups(queue, sized, rows, columns, arguments);
  });
  return true;
}

#define GABBRO_INSTANTIATE(T)                                                                                    \
  template bool apply_q(Queue&, const Problems&, std::optional<FormOfQ>, BatchView<const T>, BatchView<const T>, \
                        BatchView<T>);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)

}  // namespace batched::tuned
}  // namespace gabbro::impl
