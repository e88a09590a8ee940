// What the C functions of the dense eigenvalue and singular value routines share.
#pragma once

#include <gabbro/eigen_report.h>

#include "api/boundary.hpp"
#include "api/operands.hpp"

namespace gabbro::impl {

// Runs body(queue) under guard, and writes the report that it returns.
template <class Body>
gabbro_status reported(const char* routine, gabbro_queue* queue, gabbro_eigen_report* report, const Body& body) {
  return guarded(routine, [&] {
    Queue& on = not_null(queue, "queue");
    gabbro_eigen_report& destination = output_struct(report, "report");
    require(!on.stream().capturing(), "it waits for the device, and so cannot be captured in a graph");
    const gabbro_eigen_report found = body(on);
    on.finish();
    write_struct(found, destination);
  });
}

// A result with `cols` or `other_cols` columns. One that is not wanted becomes an empty view.
inline gabbro_matrix_view result_of(const Queue& queue, const gabbro_matrix_view& a, gabbro_type type,
                                    const gabbro_matrix_view* given, const char* name, Index rows, Index cols,
                                    Index other_cols) {
  if (given == nullptr) return {type, {}, 0, 0, 1, 0};
  check_matrix(queue, *given, type, true, Place::device, name);
  require(given->rows == rows && (given->cols == cols || given->cols == other_cols), name, " is ", given->rows, " x ",
          given->cols, ", but must be ", rows, " x ", cols,
          other_cols == cols ? "" : text(" or ", rows, " x ", other_cols), ", since a is ", a.rows, " x ", a.cols);
  return *given;
}

}  // namespace gabbro::impl
