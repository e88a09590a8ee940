// What make_engine's result would begin with. Both check their arguments as it does.
#pragma once

#include "api/operator_handle.hpp"
#include "solve/choice/rung.hpp"

namespace gabbro::impl {

solve::Rung first_choice(Queue& queue, const gabbro_operator& a, const gabbro_solver_options& options);
solve::Rung first_choice(Queue& queue, const gabbro_matrix_view& a, const gabbro_solver_options& options);

}  // namespace gabbro::impl
