// Eigen on the CPU. Row-major storage and Lower|Upper are what make its products use OpenMP.
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#include <stdexcept>

#include "peers/peers.hpp"
#include "peers/textbook.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

template <class T>
using Sparse = Eigen::SparseMatrix<T, Eigen::RowMajor, std::int32_t>;
template <class T>
using SparseMap = Eigen::Map<const Sparse<T>>;
template <class T>
using Column = Eigen::Matrix<T, Eigen::Dynamic, 1>;

template <class T>
std::span<const T> elements(const Column<T>& column) {
  return {column.data(), static_cast<std::size_t>(column.size())};
}

template <class T>
Eigen::Map<const Column<T>> as_column(std::span<const T> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

// The Space of textbook.hpp.
template <class T>
class HostSpace {
 public:
  using Scalar = T;

  HostSpace(const SparseMap<T>& a, Index count) : a_(a), vectors_(a.rows(), count) {}

  T* operator[](Index slot) { return vectors_.col(slot).data(); }
  void multiply(const T* x, T* y) { out(y).noalias() = a_ * in(x); }
  T dot(const T* x, const T* y) { return in(x).dot(in(y)); }
  void axpy(T alpha, const T* x, T* y) { out(y) += alpha * in(x); }
  void scale(T alpha, T* x) { out(x) *= alpha; }
  void copy(const T* x, T* y) { out(y) = in(x); }
  void zero(T* x) { out(x).setZero(); }
  void multiply_elements(const T* d, const T* x, T* y) { out(y) = in(d).cwiseProduct(in(x)); }

  void project_out(const T* basis, Index k, T* w, T* h) {
    for (Index j = 0; j < k; ++j) h[j] = dot(basis + (j * a_.rows()), w);
    for (Index j = 0; j < k; ++j) axpy(-h[j], basis + (j * a_.rows()), w);
  }

  void add_combination(const T* basis, Index k, const T* y, T* x) {
    for (Index j = 0; j < k; ++j) axpy(y[j], basis + (j * a_.rows()), x);
  }

 private:
  Eigen::Map<const Column<T>> in(const T* x) const { return {x, a_.rows()}; }
  Eigen::Map<Column<T>> out(T* x) const { return {x, a_.rows()}; }

  const SparseMap<T>& a_;
  Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> vectors_;
};

template <class T>
class EigenPeers final : public Peers<T> {
 public:
  EigenPeers(const Reference<T>& reference, int threads, bool timed)
      : reference_(reference), a_(map(reference.matrix())), threads_(threads), timed_(timed) {
    Eigen::setNbThreads(threads);
  }

  std::vector<PeerRun> products() override {
    if (!timed_) return {};
    return {attempt("Eigen", [&](PeerRun& run) {
      require_equal_threads();
      const Column<T> x = as_column(reference_.random());
      Column<T> y(a_.rows());
      const auto multiply = [&] {
        for (int i = 0; i < products_per_sample; ++i) y.noalias() = a_ * x;
      };
      multiply();
      run.seconds = median_seconds(peer_budget, [&] { return wall_seconds(multiply); }) / products_per_sample;
      judge_product(run, reference_.check_product(elements(y)));
    })};
  }

  PeerSolves solve(Task task, std::span<const T> b) override {
    constexpr int both = Eigen::Lower | Eigen::Upper;
    using Identity = Eigen::IdentityPreconditioner;
    using Jacobi = Eigen::DiagonalPreconditioner<T>;
    PeerSolves solves{.textbook = count_iterations(task, b), .runs = {}, .format = "CSR"};
    if (!timed_) return solves;
    // Eigen's CG leaves the iteration in which it converges out of its count.
    if (task.jacobi) {
      solves.runs = {time_solver<Eigen::ConjugateGradient<Sparse<T>, both, Jacobi>>(b, 1)};
    } else if (task.method == Method::cg) {
      solves.runs = {time_solver<Eigen::ConjugateGradient<Sparse<T>, both, Identity>>(b, 1)};
    } else if (task.method == Method::bicgstab) {
      solves.runs = {time_solver<Eigen::BiCGSTAB<Sparse<T>, Identity>>(b, 0)};
    }
    return solves;
  }

 private:
  static SparseMap<T> map(const HostMatrix<T>& a) {
    return {a.rows, a.cols, a.nnz, a.offsets.get(), a.columns.get(), a.values.get()};
  }

  void require_equal_threads() const {
    if (Eigen::nbThreads() != threads_) throw std::runtime_error("built without OpenMP; compare with --threads 1");
  }

  PeerRun count_iterations(Task task, std::span<const T> b) {
    return attempt("the host's textbook method", [&](PeerRun& run) {
      HostSpace<T> space(a_, vector_count(task));
      space.copy(b.data(), space[textbook::b_slot]);
      if (task.jacobi) space.copy(reference_.inverse_diagonal().data(), space[textbook::inverse_diagonal_slot]);
      run.iterations = textbook::solve(space, task, iteration_cap);
      judge_solution(run, reference_.residual(b, {space[textbook::x_slot], b.size()}));
    });
  }

  template <class EigenSolver>
  PeerRun time_solver(std::span<const T> b, Index uncounted_iterations) {
    return attempt("Eigen", [&](PeerRun& run) {
      require_equal_threads();
      const Column<T> rhs = as_column(b);
      Column<T> x(a_.cols());
      EigenSolver solver(a_);
      const auto solve_once = [&] { x = solver.solve(rhs); };
      solver.setTolerance(tolerance).setMaxIterations(warm_up_iterations);
      solve_once();
      solver.setMaxIterations(iteration_cap);
      run.seconds = median_seconds(peer_budget, [&] { return wall_seconds(solve_once); });
      run.iterations = solver.iterations() + uncounted_iterations;
      judge_solution(run, reference_.residual(b, elements(x)));
    });
  }

  const Reference<T>& reference_;
  SparseMap<T> a_;
  int threads_;
  bool timed_;
};

}  // namespace

template <class T>
std::unique_ptr<Peers<T>> eigen_peers(const Reference<T>& reference, int threads, bool timed) {
  return std::make_unique<EigenPeers<T>>(reference, threads, timed);
}

template std::unique_ptr<Peers<double>> eigen_peers(const Reference<double>&, int, bool);
template std::unique_ptr<Peers<std::complex<double>>> eigen_peers(const Reference<std::complex<double>>&, int, bool);

}  // namespace gabbro::bench
