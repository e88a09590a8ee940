#include "sparse/colouring/colouring.hpp"

#include <gabbro/colouring.h>

#include "api/operands.hpp"
#include "api/sparse_handle.hpp"
#include "core/copy.hpp"
#include "sparse/narrow.hpp"

using namespace gabbro::impl;

gabbro_status gabbro_sparse_colour_rows(gabbro_queue* queue, const gabbro_sparse* matrix, gabbro_vector_view colours,
                                        int64_t* count) {
  return guarded("colour_rows", [&] {
    auto& result = not_null(count, "count");
    Queue& on = not_null(queue, "queue");
    const auto colour = [&](const auto& a) {
      check_same_device(on, &a->device(), "the matrix");
      require(a->rows() == a->cols(), "the matrix is ", a->rows(), " x ", a->cols(), ", but must be square");
      const auto output = vector_operand<i32>(on, colours, "colours", a->rows(), Place::device_or_host);
      const auto pattern = narrow(on, a->csr_for(on), "colouring");
      const Colouring found = colour_rows(on, pattern.offsets, pattern.columns);
      copy(on, found.colours.view(), output);
      result = found.count;
    };
    std::visit(colour, not_null(matrix, "matrix").matrix);
  });
}
