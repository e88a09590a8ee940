// Chooses a method and a preconditioner for an operator, and keeps them in step with its values.
#pragma once

#include <gabbro/solve.h>

#include <memory>
#include <optional>

#include "krylov/rounds.hpp"
#include "precond/jacobi.hpp"

namespace gabbro::impl {

template <class T>
class Solver {
 public:
  // The options are checked. The queue outlives the solver.
  Solver(Queue& queue, std::shared_ptr<const Operator<T>> a, const gabbro_solver_options& options);

  [[nodiscard]] Index order() const { return a_->rows(); }
  void refresh() { version_.reset(); }

  // Where the task gives no tolerance or no cap, the solver's hold. The report has no message, and its
  // history lies in the solver.
  gabbro_report solve(Task<T> task);

 private:
  void set_up();
  void use(Method method);
  [[nodiscard]] std::unique_ptr<Krylov<T>> make_method(bool may_persist) const;
  Krylov<T>& loop_of_launches();
  Outcome run_method(Index check_interval);
  Outcome run(Task<T> task);

  Queue& queue_;
  std::shared_ptr<const Operator<T>> a_;
  gabbro_solver_options options_;
  Rounds<T> rounds_;

  std::optional<std::uint64_t> version_;  // Of the values that the rest was set up for.
  bool finite_ = true;
  Jacobi<T> jacobi_;
  Precond precond_ = Precond::automatic;
  Method method_ = Method::automatic;
  std::unique_ptr<Krylov<T>> fastest_;
  std::unique_ptr<Krylov<T>> loop_;  // Made only if the fastest is persistent and will not do.
  double setup_seconds_ = 0;
};

}  // namespace gabbro::impl
