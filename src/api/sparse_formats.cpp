#include <gabbro/sparse_formats.h>

#include <array>

#include "api/aliasing.hpp"
#include "api/sparse_operands.hpp"
#include "sparse/formats/formats.hpp"

namespace gabbro::impl {
namespace {

const char* name_of(const Format& format) {
  constexpr std::array names{"COO", "CSR", "CSC", "block CSR", "ELL", "sliced ELL"};
  return names.at(static_cast<std::size_t>(format.format - GABBRO_SPARSE_COO));
}

Format format_operand(const gabbro_sparse_layout* layout, Index rows, Index cols) {
  Format format{read_struct(&not_null(layout, "layout"), "layout"), rows, cols};
  require(format.format >= GABBRO_SPARSE_COO && format.format <= GABBRO_SPARSE_SLICED_ELL, "format ", format.format,
          " is not one of gabbro_sparse_format");
  check_index_base(format.index_base);
  const auto only_if = [&](bool used, Index value, const char* name) {
    require(used || value == 0, name, " is set, but means nothing for ", name_of(format));
  };
  only_if(format.blocked(), format.block_rows, "block_rows");
  only_if(format.blocked(), format.block_cols, "block_cols");
  only_if(format.blocked(), format.blocks_by_columns, "blocks_by_columns");
  only_if(format.padded(), format.slice_rows, "slice_rows");
  only_if(format.padded(), format.pads_with_first_column, "pads_with_first_column");
  only_if(format.format == GABBRO_SPARSE_SLICED_ELL, format.offsets_count_slots, "offsets_count_slots");

  const auto within = [&](Index value, const char* name, Index least, Index most) {
    require(value >= least && value <= most, name, " is ", value, ", but for ", name_of(format), " it must be from ",
            least, " to ", most);
  };
  if (format.blocked()) {
    constexpr Index longest_side = Index{1} << 24;
    if (format.block_cols == 0) format.block_cols = format.block_rows;
    within(format.block_rows, "block_rows", 1, longest_side);
    within(format.block_cols, "block_cols", 1, longest_side);
  } else if (format.padded()) {
    const bool whole = format.format == GABBRO_SPARSE_ELL;
    const Index least = whole ? std::max<Index>(rows, 1) : 1;
    if (whole && format.slice_rows == 0) format.slice_rows = least;
    within(format.slice_rows, "slice_rows", least, Index{1} << 48);
  }
  return format;
}

void check_arrays(const Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays, gabbro_type type,
                  bool output) {
  const auto check = [&](const gabbro_vector_view& view, const char* name, bool used) {
    if (view.type == 0 && view.size == 0) return;
    require(used || view.size == 0, name_of(format), " has no ", name, ", but ", view.size, " are given");
    with_index_type(view.type, name, [](auto) {});
    check_matrix(queue, as_matrix(view), view.type, output, Place::device_or_host, name);
  };
  const bool by_columns = format.format == GABBRO_SPARSE_CSC;
  check(arrays.offsets, "offsets", format.format != GABBRO_SPARSE_COO && format.format != GABBRO_SPARSE_ELL);
  check(arrays.row_indices, "row_indices", format.format == GABBRO_SPARSE_COO || by_columns);
  check(arrays.col_indices, "col_indices", !by_columns);
  check_matrix(queue, as_matrix(arrays.values), type, output, Place::device_or_host, "values");
}

void check_lengths(const Format& format, const gabbro_sparse_arrays& arrays) {
  const Index count = arrays.values.size;
  const auto expect = [&](const gabbro_vector_view& view, const char* name, Index size) {
    require(view.size == size, name, " has ", view.size, " elements, but must have ", size);
  };
  if (format.format == GABBRO_SPARSE_CSC) {
    expect(arrays.offsets, "offsets", format.cols + 1);
    return expect(arrays.row_indices, "row_indices", count);
  }
  if (format.format == GABBRO_SPARSE_COO) expect(arrays.row_indices, "row_indices", count);
  if (format.format == GABBRO_SPARSE_CSR) expect(arrays.offsets, "offsets", format.rows + 1);
  if (format.blocked() || format.padded()) {
    require(count % format.unit_values() == 0, "values has ", count, " elements, which is no multiple of ",
            format.blocked() ? "a block's " : "slice_rows, ", format.unit_values());
    const bool lacks_end = format.padded() && arrays.offsets.size == format.strips();
    if (format.format != GABBRO_SPARSE_ELL && !lacks_end) expect(arrays.offsets, "offsets", format.strips() + 1);
  }
  expect(arrays.col_indices, "col_indices", format.blocked() ? count / format.unit_values() : count);
}

template <class I>
gabbro_sparse* assemble(Queue& queue, const Format& format, const gabbro_sparse_arrays& arrays, Storage wish) {
  AssembledPattern<I> pattern = read_format<I>(queue, format, arrays);
  return with_scalar_type(arrays.values.type, "values", [&]<class T>(T) {
    const VectorView<const T> values(Pointer<const T>(arrays.values.data), arrays.values.size, arrays.values.stride);
    return new_sparse<T>(queue, with_values(queue, format.rows, format.cols, std::move(pattern), values), wish);
  });
}

struct Source {
  Format format;
  AnyPattern pattern;
  gabbro_vector_view values;
};

Source source_operand(const Queue& queue, const gabbro_sparse* handle, const gabbro_sparse_layout* layout) {
  const auto open = [&](const auto& matrix) -> Source {
    check_same_device(queue, &matrix->device(), "the matrix");
    const auto& csr = matrix->csr_for(queue);
    return {format_operand(layout, matrix->rows(), matrix->cols()), pattern_of(csr),
            std::visit([](const auto& typed) { return typed.values.view().c_view(); }, csr)};
  };
  return std::visit(open, not_null(handle, "matrix").matrix);
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_sparse_from_format(gabbro_queue* queue, int64_t rows, int64_t cols,
                                        const gabbro_sparse_layout* layout, gabbro_sparse_arrays arrays,
                                        const gabbro_sparse_options* options, gabbro_sparse** matrix) {
  return guarded("from_format", [&] {
    Queue& on = not_null(queue, "queue");
    gabbro_sparse*& result = not_null(matrix, "matrix");
    check_sparse_shape(rows, cols);
    const Format format = format_operand(layout, rows, cols);
    const auto known = sparse_options(options);
    require(known.index_base <= format.index_base, "index_base is set in the options; set it in the layout");
    with_scalar_type(arrays.values.type, "values", [](auto) {});
    check_arrays(on, format, arrays, arrays.values.type, false);
    check_lengths(format, arrays);
    const bool wide = known.wide_indices != 0 || needs_wide_indices(std::max({rows, cols, arrays.values.size}));
    result = (wide ? assemble<i64> : assemble<i32>)(on, format, arrays, static_cast<gabbro::Storage>(known.storage));
  });
}

gabbro_status gabbro_sparse_format_sizes(gabbro_queue* queue, const gabbro_sparse* matrix,
                                         const gabbro_sparse_layout* layout, gabbro_format_sizes* sizes) {
  return guarded("format_sizes", [&] {
    Queue& on = not_null(queue, "queue");
    gabbro_format_sizes& destination = output_struct(sizes, "sizes");
    const Source a = source_operand(on, matrix, layout);
    write_struct(format_sizes(on, a.format, a.pattern), destination);
  });
}

gabbro_status gabbro_sparse_to_format(gabbro_queue* queue, const gabbro_sparse* matrix,
                                      const gabbro_sparse_layout* layout, gabbro_sparse_arrays arrays) {
  return guarded("to_format", [&] {
    Queue& on = not_null(queue, "queue");
    const Source a = source_operand(on, matrix, layout);
    check_arrays(on, a.format, arrays, a.values.type, true);
    check_apart({{arrays.offsets, "offsets"},
                 {arrays.row_indices, "row_indices"},
                 {arrays.col_indices, "col_indices"},
                 {arrays.values, "values"}},
                {{a.values, "the matrix"}});
    write_format(on, a.format, a.pattern, a.values, element_bytes(a.values.type), arrays);
  });
}
