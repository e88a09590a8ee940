#include <gabbro/precond.h>

#include "api/operands.hpp"
#include "api/operator_handle.hpp"
#include "api/precond_handle.hpp"
#include "core/copy.hpp"

namespace gabbro::impl {

// TODO(simple): check every member.
template <class T>
OwnedOptions<T> read_precond_options(Queue& queue, const gabbro_precond_options* given, Index order) {
  OwnedOptions<T> owned{read_struct(given, "precond_options")};
  gabbro_matrix_view& basis = owned.options.near_null_space;
  if (basis.type == 0) return owned;
  check_matrix(queue, basis, type_tag<T>, false, Place::device_or_host, "near_null_space");
  require(basis.rows == order, "near_null_space has ", basis.rows, " rows, but must have ", order);
  owned.near_null_space = std::make_shared<const Array<T>>(queue, basis.rows * basis.cols);
  const gabbro_matrix_view packed = MatrixView<T>(owned.near_null_space->data(), basis.rows, basis.cols).c_view();
  copy_elements(queue, basis, packed);
  basis = packed;
  return owned;
}

#define INSTANTIATE(T) template OwnedOptions<T> read_precond_options(Queue&, const gabbro_precond_options*, Index);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl

using namespace gabbro::impl;

const char* gabbro_precond_name(gabbro_precond precond) { return precond_name(precond); }

void gabbro_preconditioner_retain(gabbro_preconditioner* m) { retain(m); }

void gabbro_preconditioner_release(gabbro_preconditioner* m) { release(m); }
