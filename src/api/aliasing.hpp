// Which operands may share memory. All views here have passed the checks of operands.hpp.
#pragma once

#include "api/operands.hpp"

namespace gabbro::impl {

inline gabbro_vector_view as_vector(const gabbro_scalar_view& view) { return {view.type, view.data, 1, 1}; }

// Whether two views of one type and shape name the same elements in the same order.
bool identical(const gabbro_matrix_view& a, const gabbro_matrix_view& b);

// Whether two views of one shape share an element's bytes.
bool overlap(const gabbro_matrix_view& a, const gabbro_matrix_view& b);

// A kernel reads a coefficient on the device while it writes its output.
void check_coefficient_apart(const gabbro_scalar_view& coefficient, const char* name, const gabbro_vector_view& output,
                             const char* output_name);

}  // namespace gabbro::impl
