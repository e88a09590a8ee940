#include <gabbro/ordering.h>

#include "api/aliasing.hpp"
#include "api/sparse_handle.hpp"
#include "core/copy.hpp"
#include "sparse/ordering/equilibrate.hpp"
#include "sparse/ordering/matching.hpp"
#include "sparse/ordering/ordering.hpp"

namespace gabbro::impl {
namespace {

// Calls body(queue, csr) with the typed matrix.
template <class Body>
gabbro_status on_matrix(const char* operation, gabbro_queue* queue, const gabbro_sparse* handle, const Body& body) {
  return guarded(operation, [&] {
    Queue& on = not_null(queue, "queue");
    const auto call = [&](const auto& matrix) {
      check_same_device(on, &matrix->device(), "the matrix");
      body(on, narrow(on, matrix->csr_for(on), "this call"));
    };
    std::visit(call, not_null(handle, "a").matrix);
  });
}

// A result that the caller may not want.
struct Output {
  const gabbro_vector_view* view;
  const char* name;

  void check(const Queue& queue, Index size, gabbro_type type) const {
    if (view == nullptr) return;
    require(view->size == size, name, " has ", view->size, " elements, but must have ", size);
    check_matrix(queue, as_matrix(*view), type, true, Place::device_or_host, name);
  }

  void check_order(const Queue& queue, Index size) const {
    if (view != nullptr) with_index_type(view->type, name, [&](auto /*index*/) { check(queue, size, view->type); });
  }

  // The view has the type Narrow or Wide.
  template <class Narrow, class Wide, class From>
  void write(Queue& queue, const std::vector<From>& values) const {
    if (view == nullptr) return;
    const auto write_as = [&]<class To>(To) {
      std::vector<To> converted(values.size());
      for (std::size_t k = 0; k < values.size(); ++k) converted[k] = static_cast<To>(values[k]);
      copy_elements(queue, as_matrix(VectorView<const To>(converted).c_view()), as_matrix(*view));
    };
    return view->type == type_tag<Narrow> ? write_as(Narrow{}) : write_as(Wide{});
  }
};

void check_all_apart(std::initializer_list<Output> outputs) {
  for (const Output* a = outputs.begin(); a != outputs.end(); ++a) {
    for (const Output* b = outputs.begin(); b != a; ++b) {
      if (a->view != nullptr && b->view != nullptr) check_apart({{*b->view, b->name}, {*a->view, a->name}});
    }
  }
}

std::vector<i32> order_by(gabbro_ordering kind, const Graph& graph) {
  if (kind == GABBRO_ORDERING_REVERSE_CUTHILL_MCKEE) return reverse_cuthill_mckee(graph);
  return kind == GABBRO_ORDERING_MINIMUM_DEGREE ? minimum_degree(graph) : nested_dissection(graph);
}

// The pairs by their rows, and then what is left.
std::pair<std::vector<i32>, std::vector<i32>> orders_of(const Matching& matching) {
  std::vector<i32> rows;
  std::vector<i32> cols;
  for (const bool paired : {true, false}) {
    for (i32 row = 0; row < std::ssize(matching.column_of_row); ++row) {
      if ((matching.column_of_row[row] >= 0) != paired) continue;
      rows.push_back(row);
      if (paired) cols.push_back(matching.column_of_row[row]);
    }
  }
  for (i32 col = 0; col < std::ssize(matching.row_of_column); ++col) {
    if (matching.row_of_column[col] < 0) cols.push_back(col);
  }
  return {rows, cols};
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_sparse_ordering(gabbro_queue* queue, const gabbro_sparse* a, gabbro_ordering kind,
                                     gabbro_vector_view order) {
  return on_matrix("ordering", queue, a, [&](Queue& on, const auto& csr) {
    require(kind >= GABBRO_ORDERING_REVERSE_CUTHILL_MCKEE && kind <= GABBRO_ORDERING_NESTED_DISSECTION, "kind is ",
            kind, ", which is no gabbro_ordering");
    require(csr.rows == csr.cols, "the matrix is ", csr.rows, " x ", csr.cols,
            ", but must be square. To order its columns, order the product of its transpose with it");
    const Output output{&order, "order"};
    output.check_order(on, csr.rows);
    const Graph graph = graph_of({csr.rows, csr.cols, to_host(on, csr.offsets), to_host(on, csr.columns)});
    output.write<i32, i64>(on, order_by(kind, graph));
  });
}

gabbro_status gabbro_sparse_match(gabbro_queue* queue, const gabbro_sparse* a, const gabbro_vector_view* row_order,
                                  const gabbro_vector_view* col_order, const gabbro_vector_view* row_scale,
                                  const gabbro_vector_view* col_scale, gabbro_matching_info* info) {
  return on_matrix("match", queue, a, [&]<class T>(Queue& on, const NarrowCsr<T>& csr) {
    const Output rows{row_order, "row_order"};
    const Output cols{col_order, "col_order"};
    const Output of_rows{row_scale, "row_scale"};
    const Output of_cols{col_scale, "col_scale"};
    rows.check_order(on, csr.rows);
    cols.check_order(on, csr.cols);
    of_rows.check(on, csr.rows, gabbro::type_tag<RealOf<T>>);
    of_cols.check(on, csr.cols, gabbro::type_tag<RealOf<T>>);
    check_all_apart({rows, cols, of_rows, of_cols});
    if (info != nullptr) output_struct(info, "info");

    const Matching matching = maximum_product_matching(to_host(on, csr), 0.5 / least_normal_of<T>);
    const auto orders = orders_of(matching);
    rows.write<i32, i64>(on, orders.first);
    cols.write<i32, i64>(on, orders.second);
    of_rows.write<float, double>(on, matching.row_scale);
    of_cols.write<float, double>(on, matching.col_scale);
    if (info == nullptr) return;
    write_struct({.size = 0, .rank = matching.rank, .unit_diagonal = matching.unit_pairs ? 1 : 0, .reserved = 0},
                 *info);
  });
}

gabbro_status gabbro_sparse_equilibrate(gabbro_queue* queue, const gabbro_sparse* a, gabbro_vector_view row_scale,
                                        gabbro_vector_view col_scale) {
  return on_matrix("equilibrate", queue, a, [&]<class T>(Queue& on, const NarrowCsr<T>& csr) {
    const auto of_rows = vector_operand<RealOf<T>>(on, row_scale, "row_scale", csr.rows, Place::device_or_host);
    const auto of_cols = vector_operand<RealOf<T>>(on, col_scale, "col_scale", csr.cols, Place::device_or_host);
    check_apart({{row_scale, "row_scale"}, {col_scale, "col_scale"}});
    const Equilibration<T> scales = equilibrate(on, csr);
    copy<RealOf<T>>(on, scales.row_scale.view(), of_rows);
    copy<RealOf<T>>(on, scales.col_scale.view(), of_cols);
  });
}
