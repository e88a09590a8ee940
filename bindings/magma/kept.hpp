// What lasts from one sparse routine to the next. MAGMA's structs are copied freely and often left unset, so they hold
// only a number for it, which is looked up.
#pragma once

#include <gabbro/precond.h>

#include <array>
#include <cstring>

#include "magma/queue.hpp"
#include "magma/views.hpp"

namespace gabbro::magma {

using SparseHandle = Handle<gabbro_sparse, gabbro_sparse_release>;
using PreconditionerHandle = Handle<gabbro_preconditioner, gabbro_preconditioner_release>;

struct Kept {
  std::mutex mutex;

  // Of a matrix: its plan for products on one queue, and the shape and the indices that this was made from.
  SparseHandle plan;
  std::array<Index, 6> shape{};
  std::array<Buffer, 2> pattern;
  const gabbro_queue* planned_on = nullptr;

  PreconditionerHandle preconditioner;
  int kind = Magma_NONE;

  // Of a solver: what res_vec and timing point to.
  std::vector<double> residuals;
  std::vector<double> times;
};

// Returns its number.
std::int64_t keep(std::shared_ptr<Kept> kept);

// Null for any number that is not in use.
std::shared_ptr<Kept> find_kept(std::int64_t number);

void forget(std::int64_t& number);

// A member that may be unset, and so hold none of its type's values.
template <class Option>
int raw(const Option& member) {
  static_assert(sizeof member == sizeof(int));
  int value = 0;
  std::memcpy(&value, &member, sizeof value);
  return value;
}

}  // namespace gabbro::magma
