#include "krylov/lockstep/lockstep.hpp"

#include <algorithm>
#include <cmath>

#include "blas/level1.hpp"
#include "core/copy.hpp"
#include "krylov/judge.hpp"
#include "krylov/lockstep/panel.hpp"

namespace gabbro::impl {
namespace {

// What the host knows of one column.
struct Course {
  double b_norm = 0;
  double scale = 0;  // A power of two that brings the first residual's norm near 1; 0 if there is nothing to do.
  std::vector<double> history;

  [[nodiscard]] double relative(double norm) const { return b_norm == 0 ? 0 : norm / b_norm; }
  [[nodiscard]] Index iterations() const { return std::ssize(history) - 1; }
};

template <class T>
class PanelSolve {
  using R = RealOf<T>;

 public:
  PanelSolve(Queue& queue, const SparseMatrix<T>& a, const LockstepTask<T>& task, Index first, Index width)
      : queue_(queue),
        task_(task),
        b_(task.b.block(0, first, a.rows(), width)),
        x_(task.x.block(0, first, a.rows(), width)),
        panel_(queue, a, task, width),
        courses_(static_cast<std::size_t>(width)) {}

  // Once the result says cancelled, it only measures where each column starts.
  void run(LockstepResult& result) {
    bool running = start() && !result.cancelled;
    for (Index done = 0; running && done < task_.max_iterations;) {
      const Index chunk = std::min(chunk_size(), task_.max_iterations - done);
      for (Index k = 0; k < chunk; ++k) panel_.iterate();
      done += chunk;
      running = catch_up();
      result.cancelled = task_.cancels && report();
      running = running && !result.cancelled;
    }
    std::vector<R> scales;
    for (Course& course : courses_) {
      scales.push_back(course.history.back() < course.history.front() ? static_cast<R>(course.scale) : R{0});
      result.histories.push_back(std::move(course.history));
    }
    panel_.write_iterates(scales, x_);
  }

 private:
  // The norms of b's columns, which it leaves in the panel.
  std::vector<R> measure() {
    const Index width = b_.cols();
    const Array<R> norms(queue_, width);
    copy(queue_, b_, panel_.residuals());
    for (Index j = 0; j < width; ++j) nrm2<T>(queue_, panel_.residuals().col(j), norms.data() + j);
    std::vector<R> host(static_cast<std::size_t>(norms.size()));
    queue_.download(norms.data(), host.data(), norms.size());
    return host;
  }

  // Returns whether any column needs iterations.
  bool start() {
    const std::vector<R> norms = measure();
    std::vector<R> scales;
    std::vector<R> targets;
    for (Index j = 0; j < b_.cols(); ++j) {
      Course& course = courses_[j];
      const double norm = norms[j];
      course.b_norm = norm;
      course.history.assign(1, course.relative(norm));
      // The margin is wider than that of the check which follows.
      const double goal =
          std::max(task_.tolerance * course.b_norm, task_.absolute_tolerance) * (1 - 32 * double{epsilon_of<T>});
      if (std::isfinite(norm) && norm > goal) course.scale = scale_for<R>(norm);
      const double target = course.scale == 0 ? 0 : std::max(goal, norm * epsilon_of<T>) * course.scale;
      scales.push_back(static_cast<R>(course.scale));
      targets.push_back(static_cast<R>(target * target));
    }
    panel_.start(scales, targets);
    return std::ranges::any_of(scales, [](R scale) { return scale != 0; });
  }

  // A look at the CPU is free, and a preconditioner's launches cost time even when its column has stopped.
  [[nodiscard]] Index chunk_size() const {
    Index usual = task_.precond != nullptr ? 2 : Panel<T>::logged_iterations / 2;
    if (queue_.traits().backend == Backend::cpu) usual = 1;
    return task_.check_interval > 0 ? std::min(usual, task_.check_interval) : usual;
  }

  // Returns whether any column is still running.
  bool catch_up() {
    bool running = false;
    const auto& records = panel_.look();
    for (std::size_t j = 0; j < courses_.size(); ++j) {
      Course& course = courses_[j];
      while (course.iterations() < records[j].progress.iterations) {
        const double squared = records[j].log[(course.iterations() + 1) % Panel<T>::logged_iterations];
        course.history.push_back(course.relative(std::sqrt(squared) / course.scale));
      }
      running = running || records[j].progress.stop == ROUND_RUNNING;
    }
    return running;
  }

  // Returns whether the caller cancels.
  [[nodiscard]] bool report() const {
    Index iteration = 0;
    double worst = 0;
    for (const Course& course : courses_) {
      iteration = std::max(iteration, course.iterations());
      worst = std::fmax(worst, course.history.back());
    }
    return task_.cancels(iteration, worst);
  }

  Queue& queue_;
  const LockstepTask<T>& task_;
  MatrixView<const T> b_;
  MatrixView<T> x_;
  Panel<T> panel_;
  std::vector<Course> courses_;
};

}  // namespace

template <class T>
LockstepResult run_in_lockstep(Queue& queue, const SparseMatrix<T>& a, const LockstepTask<T>& task) {
  LockstepResult result;
  const Index columns = task.b.cols();
  if (a.rows() == 0 || columns == 0) {
    result.histories.assign(static_cast<std::size_t>(columns), {0.0});
    return result;
  }
  const Index panels = lockstep_panels(queue, a.rows(), columns);
  for (Index k = 0; k < panels; ++k) {
    const Index first = share_begin(columns, k, panels);
    PanelSolve<T>(queue, a, task, first, share_begin(columns, k + 1, panels) - first).run(result);
  }
  return result;
}

#define INSTANTIATE(T) template LockstepResult run_in_lockstep(Queue&, const SparseMatrix<T>&, const LockstepTask<T>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
