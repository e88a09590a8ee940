// How a kernel that reduces each row of a matrix to one number deals out the work.
#pragma once

#include "blas/region.hpp"

namespace gabbro::impl {

// A group takes a block of rows within a slice of the columns, and `strands` of its threads share each row.
struct RowPlan {
  bool along_rows;  // A row's strands are neighbours, because its elements are.
  i32 strands;
  Index height;  // Rows in a block.
  Index blocks;
  Index slice;  // Columns in a slice.
  Index slices;

  // A thread takes `rows_each` rows, and there are at most `most_slices`.
  template <class T>
  static RowPlan of(Queue& queue, const MatrixView<T>& a, Index rows_each, Index most_slices) {
    const DeviceTraits& traits = queue.traits();
    const Index wanted = traits.backend == Backend::cpu ? cpu_groups_for(queue, a.rows() * a.cols())
                                                        : Index{traits.compute_units} * (traits.is_processor ? 2 : 16);
    const Index group_size = traits.group_size;
    constexpr Index least_each = 16;    // Elements of a row for a thread, to pay for joining the strands.
    constexpr Index most_each = 4096;   // Keeps the sums short, and so accurate.
    constexpr Index never_sliced = 32;  // Below this many, a second launch would cost more than it gains.

    RowPlan plan{};
    plan.along_rows = !by_columns(a);
    // Neighbouring threads cover 32 elements, unless the matrix is narrower.
    const Index usual = plan.along_rows ? 32 : group_size / 32;
    const Index few_rows = group_size / power_reaching(a.rows(), group_size);
    const Index affordable = plan.along_rows ? divide_up(a.cols(), 8) : a.cols() / (2 * least_each);
    plan.strands = power_reaching(std::max(std::min(usual, affordable), std::min(few_rows, a.cols())), group_size);
    plan.height = group_size / plan.strands * rows_each;
    plan.blocks = divide_up(a.rows(), plan.height);

    const Index each = divide_up(a.cols(), plan.strands);
    const Index to_fill = each <= never_sliced ? 1 : std::min(divide_up(wanted, plan.blocks), each / least_each);
    const Index slices = std::min(std::max(to_fill, divide_up(each, most_each)), std::max<Index>(most_slices, 1));
    plan.slice = divide_up(each, slices * least_each) * least_each * plan.strands;
    plan.slices = divide_up(a.cols(), plan.slice);
    return plan;
  }
};

}  // namespace gabbro::impl
