// Between CSR and a caller's arrays in other formats. Nothing here depends on the scalar type.
//
// Block CSR and both kinds of ELL cut the matrix into strips of rows, and store each strip as a run of units that have
// one column index for each row (ELL) or for all rows (blocks). So they share their kernels.
#pragma once

#include <gabbro/sparse_formats.h>

#include "sparse/arithmetic/pattern.hpp"

namespace gabbro::impl {

// A checked layout with its defaults filled in, for a matrix of this shape.
struct Format : gabbro_sparse_layout {
  Index rows = 0;
  Index cols = 0;

  [[nodiscard]] bool blocked() const { return format == GABBRO_SPARSE_BLOCK_CSR; }
  [[nodiscard]] bool padded() const { return format == GABBRO_SPARSE_ELL || format == GABBRO_SPARSE_SLICED_ELL; }

  // For the formats of strips.
  [[nodiscard]] Index height() const { return blocked() ? block_rows : slice_rows; }
  [[nodiscard]] Index unit_cols() const { return blocked() ? block_cols : 1; }
  [[nodiscard]] Index unit_values() const { return height() * unit_cols(); }
  [[nodiscard]] Index strips() const { return format == GABBRO_SPARSE_ELL ? 1 : (rows + height() - 1) / height(); }
  [[nodiscard]] bool units_by_rows() const { return blocked() && blocks_by_columns == 0; }

  // What the offsets count for each unit.
  [[nodiscard]] Index offset_step() const { return padded() && offsets_count_slots == 0 ? slice_rows : 1; }
};

// The arrays' lengths agree with the format, and their contents are checked here. The map leads from their values.
template <class I>
AssembledPattern<I> read_format(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays);

gabbro_format_sizes format_sizes(Queue& queue, const Format& format, const AnyPattern& a);

// The arrays' lengths are checked here, and nothing is written unless all fit.
void write_format(Queue& queue, const Format& format, const AnyPattern& a, const gabbro_vector_view& values,
                  Index value_bytes, const gabbro_sparse_arrays& arrays);

}  // namespace gabbro::impl
