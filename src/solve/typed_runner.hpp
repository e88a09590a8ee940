// The runner of an operator.
#pragma once

#include "precond/tracked.hpp"
#include "solve/runner.hpp"

namespace gabbro::impl::solve {

template <class T>
struct Preconditioning {
  std::shared_ptr<Tracked<T>> given;  // Null if the solver makes its own, with these options.
  OwnedOptions<T> owned;
};

// The options are checked. The queue outlives the result.
template <class T>
std::unique_ptr<Runner> make_runner(Queue& queue, std::shared_ptr<const Operator<T>> a, const NullSpaces& spaces,
                                    Preconditioning<T> m, const gabbro_solver_options& options);

}  // namespace gabbro::impl::solve
