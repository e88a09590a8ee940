// The iterative methods as a solver's engine.
#pragma once

#include "core/operator.hpp"
#include "solve/engine.hpp"

namespace gabbro::impl::solve {

// The options are checked. The queue outlives the result.
template <class T>
std::unique_ptr<Engine> iterative_engine(Queue& queue, std::shared_ptr<const Operator<T>> a,
                                         const gabbro_solver_options& options);

}  // namespace gabbro::impl::solve
