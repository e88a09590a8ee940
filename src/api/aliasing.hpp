// Which operands may share memory. All views here have passed the checks of operands.hpp.
#pragma once

#include <initializer_list>

#include "api/operands.hpp"

namespace gabbro::impl {

inline gabbro_vector_view as_vector(const gabbro_scalar_view& view) { return {view.type, view.data, 1, 1}; }

// Whether two views of one type and shape name the same elements in the same order.
bool identical(const gabbro_matrix_view& a, const gabbro_matrix_view& b);

// Whether two views, of any types and shapes, share an element's bytes. Disjoint blocks of one matrix do not.
bool overlap(const gabbro_matrix_view& a, const gabbro_matrix_view& b);

// An operand of any kind, with its name.
struct Named {
  Named(const gabbro_matrix_view& matrix, const char* called) : view(matrix), name(called) {}
  Named(const gabbro_vector_view& vector, const char* called)
      : view(as_matrix(vector)), name(called), is_vector(true) {}
  Named(const gabbro_scalar_view& scalar, const char* called) : Named(as_vector(scalar), called) {}

  gabbro_matrix_view view;
  const char* name;
  bool is_vector = false;
};

// Refuses an output that overlaps another output or an input: check_apart({{c, "c"}}, {{a, "a"}, {b, "b"}}).
void check_apart(std::initializer_list<Named> outputs, std::initializer_list<Named> inputs = {});

// A kernel reads a coefficient on the device while it writes its output.
void check_coefficient_apart(const gabbro_scalar_view& coefficient, const char* name, const gabbro_vector_view& output,
                             const char* output_name);

}  // namespace gabbro::impl
