// What the calls on sparse matrices share: checks of their arguments, and a handle for their result.
#pragma once

#include "api/operands.hpp"
#include "api/sparse_handle.hpp"
#include "sparse/assemble.hpp"

namespace gabbro::impl {

inline IndexView index_operand(const Queue& queue, const gabbro_vector_view& view, const char* name, Index size) {
  return with_index_type(view.type, name, [&]<class I>(I) -> IndexView {
    return vector_operand<const I>(queue, view, name, size, Place::device_or_host);
  });
}

inline Op op_operand(gabbro_op op) {
  require(op >= GABBRO_OP_NONE && op <= GABBRO_OP_ADJOINT, "op ", op, " is not one of gabbro_op");
  return static_cast<Op>(op);
}

inline void check_index_base(int base) { require(base == 0 || base == 1, "index_base is ", base, "; use 0 or 1"); }

inline gabbro_sparse_options sparse_options(const gabbro_sparse_options* given) {
  const auto options = read_struct(given, "options");
  check_index_base(options.index_base);
  require(options.storage >= GABBRO_STORAGE_AUTO && options.storage <= GABBRO_STORAGE_SLICED_DIAGONALS, "storage ",
          options.storage, " is not one of gabbro_storage");
  return options;
}

template <class T>
gabbro_sparse* new_sparse(Queue& queue, AnyCsr<T> csr, Storage wish) {
  return new gabbro_sparse(std::make_shared<SparseMatrix<T>>(queue, std::move(csr), wish));
}

}  // namespace gabbro::impl
