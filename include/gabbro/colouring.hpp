// Colouring a sparse matrix's rows. colouring.h describes the call.
#pragma once

#include <gabbro/colouring.h>

#include <cstdint>
#include <gabbro/sparse.hpp>
#include <gabbro/vector.hpp>

namespace gabbro {

struct RowColours {
  Vector<std::int32_t> colours;
  Index count;
};

template <class T>
[[nodiscard]] RowColours colour_rows(const SparseMatrix<T>& a) {
  RowColours result{Vector<std::int32_t>::uninitialized(a.queue(), a.rows()), 0};
  detail::check(
      gabbro_sparse_colour_rows(a.queue().handle(), a.handle(), result.colours.view().c_view(), &result.count));
  return result;
}

}  // namespace gabbro
