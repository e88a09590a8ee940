// A method with its vectors, for solves with A or for solves with its adjoint.
#pragma once

#include "krylov/methods.hpp"
#include "krylov/rounds.hpp"
#include "solve/by_factors.hpp"
#include "solve/runner.hpp"

namespace gabbro::impl::solve {

template <class T>
class Workspace {
 public:
  // The queue, the problem and both operators outlive it. `inverse_diagonal` is all of `m`, where that is Jacobi. With
  // Method::automatic it can only check a starting point.
  Workspace(Queue& queue, const Problem& problem, const Operator<T>& a, bool adjoint, Method method,
            const Operator<T>* m, Pointer<const T> inverse_diagonal)
      : queue_(queue),
        options_(problem.options),
        spaces_(problem.null_spaces.of(adjoint)),
        adjoint_of_a_(queue, a),
        a_(adjoint ? adjoint_of_a_ : a),
        partition_(problem.partition.get()),
        rounds_(queue, a_, partition_),
        method_(method),
        inverse_diagonal_(adjoint && may_be_complex(method) ? Pointer<const T>() : inverse_diagonal),
        m_(inverse_diagonal_ ? nullptr : m) {
    if (m_ != nullptr && adjoint) m_ = &adjoint_of_m_.emplace(queue, *m_);
    if (m_ != nullptr && spaces_) m_ = &projected_m_.emplace(queue, *m_, spaces_);
    if (method != Method::automatic) fastest_ = make_method(method, true);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() = default;

  [[nodiscard]] const Operator<T>& a() const { return a_; }
  [[nodiscard]] Rounds<T>& rounds() { return rounds_; }

  // Once the rounds have begun.
  Outcome run(Index check_interval, const Stint& stint) {
    if (check_interval > 0 && check_interval < fastest_->least_advance()) return run_second(method_, stint);
    const Outcome outcome = rounds_.run(*fastest_, inverse_diagonal_, stint);
    // The persistent CG has its curvature from a recurrence, whose sign can be rounding's. The loop's is measured.
    const bool unproven = outcome == Outcome::not_positive_definite && fastest_->persistent();
    return unproven ? run_second(method_, stint) : outcome;
  }

  // In place of run(), for the sparse LU. Each pivot that it had to perturb costs GMRES about one iteration, where
  // refinement may diverge. What least squares leaves of b, no iteration can remove.
  Outcome refine(bool least_squares) {
    constexpr Index steps = 10;
    constexpr Index iterations = 60;
    Outcome outcome = rounds_.run(*fastest_, {}, {.max_iterations = steps});
    const bool stuck = outcome == Outcome::stagnated || outcome == Outcome::abandoned;
    if (stuck && !least_squares) outcome = run_second(Method::fgmres, {.max_iterations = iterations});
    return outcome == Outcome::abandoned || outcome == Outcome::breakdown ? Outcome::stagnated : outcome;
  }

 private:
  // Of the diagonal. A Hermitian matrix's is real, and MINRES must get it as such to take its magnitudes.
  static bool may_be_complex(Method method) { return has_imaginary<T> && method != Method::minres; }

  [[nodiscard]] std::unique_ptr<Krylov<T>> make_method(Method method, bool may_persist) const {
    std::unique_ptr<Krylov<T>> made;
    if (method == Method::sparse_lu) {
      made = std::make_unique<OneStep<T>>(queue_, *m_);
    } else {
      made = make_krylov<T>(method, {.queue = queue_,
                                     .a = a_,
                                     .restart = options_.restart,
                                     .shadow_vectors = options_.shadow_vectors,
                                     .preconditioned = static_cast<bool>(inverse_diagonal_),
                                     .precond = m_,
                                     .may_persist = may_persist,
                                     .partition = partition_});
    }
    if (!spaces_) return made;
    return std::make_unique<ProjectedMethod<T>>(queue_, std::move(made), spaces_, a_.rows());
  }

  Outcome run_second(Method method, const Stint& stint) {
    if (!second_) second_ = make_method(method, false);
    return rounds_.run(*second_, inverse_diagonal_, stint);
  }

  Queue& queue_;
  const gabbro_solver_options& options_;
  NullSpaces spaces_;
  Adjoint<T> adjoint_of_a_;
  const Operator<T>& a_;
  const Partition* partition_;
  Rounds<T> rounds_;
  Method method_;
  Pointer<const T> inverse_diagonal_;
  std::optional<Adjoint<T>> adjoint_of_m_;
  std::optional<ProjectedPreconditioner<T>> projected_m_;
  const Operator<T>* m_;
  std::unique_ptr<Krylov<T>> fastest_;
  std::unique_ptr<Krylov<T>> second_;  // Made only if the first will not do.
};

}  // namespace gabbro::impl::solve
