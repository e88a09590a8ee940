#include "sparse/sliced.hpp"

#include "core/flags.hpp"
#include "core/scan.hpp"
#include "runtime/cuda/geometry.hpp"
#include "runtime/launch.hpp"
#include "sparse/product_cpu.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(sliced_build);
GABBRO_DECLARE_FAMILY(sliced);
GABBRO_DECLARE_FAMILY(tuned_sliced);

namespace {

struct Build {
  GABBRO_PORTABLE_KERNELS(sliced_build, float, i32);
#include "sparse/sliced_build.cl"
};

template <class T>
struct Kernels {
  GABBRO_PORTABLE_KERNELS(sliced, T, i32);
#include "sparse/sliced.cl"
};

template <class T>
Index multiply_on_cuda(Queue& queue, int encoding, const SlicedArguments<T>& arguments) {
  static constexpr std::array<KernelId, 3> kernels{{{&tuned_sliced_family, "by_columns", variant_of<T>, true},
                                                    {&tuned_sliced_family, "by_deltas", variant_of<T>, true},
                                                    {&tuned_sliced_family, "by_diagonals", variant_of<T>, true}}};
  const KernelId& kernel = kernels.at(encoding);
  const auto groups_of = [&](int threads) {
    return (arguments.rows - 1) / (Index{threads} * sliced_rows_per_thread<T>)+1;
  };
  // Scattered columns hit L1 more often if each unit works on one long run of rows.
  const bool large = encoding != BY_DIAGONALS && groups_of(1024) >= Index{4} * queue.traits().compute_units;
  const int threads = large ? 1024 : 256;
  Grid grid{.groups = groups_of(threads), .shared_bytes = Index{sizeof(T)} * 2 * cuda::warp_size, .threads = threads};
  if (large || arguments.product.w != nullptr) {
    grid.groups = std::min({grid.groups, queue.stream().resident_groups(kernel, grid), max_groups});
  }
  launch_tuned(queue, kernel, grid, arguments);
  return grid.groups;
}

}  // namespace

template <class T>
SliceSurvey survey_slices(Queue& queue, const Csr<T, i32>& a, Index widest_allowed) {
  const Index slices = (a.rows + SLICE_ROWS - 1) / SLICE_ROWS;
  const auto room = static_cast<i32>(a.nnz() / slices / SLICE_ROWS * 5 / 4 + 2);
  SliceSurvey survey{{queue, slices + 1}, {queue, slices + 1}, {queue, 2 * slices * room}, room, {}};
  const Flags<3> flags(queue);
  launch_over(queue, slices,
              Build::survey_slices{.rows = a.rows,
                                   .slices = slices,
                                   .widest_allowed = static_cast<i32>(std::min<Index>(widest_allowed, 1 << 30)),
                                   .offsets = a.offsets.data(),
                                   .columns = a.columns.data(),
                                   .widths = survey.slot_starts.data(),
                                   .diagonal_counts = survey.diagonal_slot_starts.data(),
                                   .too_wide = flags[0],
                                   .too_far = flags[1],
                                   .too_scattered = flags[2],
                                   .room = room,
                                   .draft = survey.draft.data()},
              a.nnz() / slices + SLICE_ROWS);
  const auto [too_wide, too_far, too_scattered] = flags.read();
  if (too_wide) return survey;

  // Each slot holds at least one entry, so the totals fit in 32 bits.
  const auto total = [&](const Array<i32>& counts) -> Index {
    counts_to_offsets(queue, counts.data(), slices);
    return queue.read(counts.data() + slices);
  };
  survey.slots[BY_COLUMNS] = total(survey.slot_starts);
  if (!too_far) survey.slots[BY_DELTAS] = survey.slots[BY_COLUMNS];
  if (!too_scattered) survey.slots[BY_DIAGONALS] = total(survey.diagonal_slot_starts);
  return survey;
}

template <class T>
Sliced<T>::Sliced(Queue& queue, const Csr<T, i32>& a, SliceSurvey survey, int encoding)
    : rows_(a.rows),
      encoding_(encoding),
      slots_(survey.slots.at(encoding).value_or(0)),
      slot_starts_(std::move(encoding == BY_DIAGONALS ? survey.diagonal_slot_starts : survey.slot_starts)) {
  pattern_ = {queue, slots_ * pattern_words_per_slot(encoding)};
  if (encoding == BY_DIAGONALS) {
    launch_over(queue, slices(),
                Build::write_diagonals{.rows = rows_,
                                       .slices = slices(),
                                       .offsets = a.offsets.data(),
                                       .columns = a.columns.data(),
                                       .slot_starts = slot_starts_.data(),
                                       .room = survey.draft_room,
                                       .draft = survey.draft.data(),
                                       .pattern = pattern_.data()},
                width());
  } else {
    launch_over(queue, slices() * SLICE_ROWS,
                Build::write_columns{.rows = rows_,
                                     .slices = slices(),
                                     .encoding = encoding,
                                     .offsets = a.offsets.data(),
                                     .columns = a.columns.data(),
                                     .slot_starts = slot_starts_.data(),
                                     .pattern = pattern_.data()},
                width());
  }
  survey = {};
  values_ = {queue, slots_ * SLICE_ROWS};
  refresh(queue, a);
}

template <class T>
void Sliced<T>::refresh(Queue& queue, const Csr<T, i32>& a) const {
  launch_over(queue, slices() * SLICE_ROWS,
              typename Kernels<T>::write_values{.rows = rows_,
                                                .slices = slices(),
                                                .encoding = encoding_,
                                                .offsets = a.offsets.data(),
                                                .csr_values = a.values.data(),
                                                .slot_starts = slot_starts_.data(),
                                                .pattern = pattern_.data(),
                                                .values = values_.data()},
              width());
}

template <class T>
Index Sliced<T>::multiply(Queue& queue, const Product<T>& product) const {
  const auto tuned_arguments = [&] {
    return SlicedArguments<T>{product.raw(), slot_starts_.data().raw(), pattern_.data().raw(), values_.data().raw(),
                              static_cast<i32>(rows_)};
  };
  if (queue.tuned_for(Backend::cuda)) return multiply_on_cuda(queue, encoding_, tuned_arguments());
  if (queue.tuned_for(Backend::cpu)) return multiply_sliced_on_cpu<T>(queue, encoding_, std::array{tuned_arguments()});
  return launch_over(queue, rows_,
                     typename Kernels<T>::multiply{.rows = rows_,
                                                   .encoding = encoding_,
                                                   .slot_starts = slot_starts_.data(),
                                                   .pattern = pattern_.data(),
                                                   .values = values_.data(),
                                                   .conjugated = product.conjugate ? 1 : 0,
                                                   .alpha_value = product.alpha.value,
                                                   .alpha_on_device = product.alpha.on_device,
                                                   .x = product.x,
                                                   .beta_value = product.beta.value,
                                                   .beta_on_device = product.beta.on_device,
                                                   .y = product.y,
                                                   .w = product.dots.w,
                                                   .w_dot_y = product.dots.w_dot_y,
                                                   .y_dot_y = product.dots.y_dot_y,
                                                   .stop = product.stop},
                     width());
}

#define INSTANTIATE(T)      \
  template class Sliced<T>; \
  template SliceSurvey survey_slices(Queue&, const Csr<T, i32>&, Index);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
