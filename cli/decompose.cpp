#include "decompose.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <gabbro/eig.hpp>
#include <gabbro/eigh.hpp>
#include <gabbro/sparse_eigen.hpp>
#include <gabbro/svd.hpp>

#include "progress.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

template <class T>
using Wide = std::conditional_t<is_complex<T>, Complex, double>;

// `count` columns from `first`. A real To takes their real parts.
template <class To, class From>
Matrix<To> converted(const Queue& queue, Matrix<From>&& from, Index first, Index count) {
  if constexpr (std::is_same_v<To, From>) {
    if (count == from.cols()) return std::move(from);
    return {queue, from.view().block(0, first, from.rows(), count)};
  } else {
    const std::vector<From> given = from.to_host();
    std::vector<To> wanted(from.rows() * count);
    std::transform(given.begin() + first * from.rows(), given.begin() + (first + count) * from.rows(), wanted.begin(),
                   [](From value) { return as<To>(Complex(value)); });
    return {queue, MatrixView<const To>(Pointer<const To>(wanted.data()), from.rows(), count)};
  }
}

template <class T>
class Decomposer {
 public:
  Decomposer(const Job& job, SpectrumResult& result)
      : job_(job), command_(job.command), queue_(job.device), result_(result) {}

  Vectors run() {
    if (job_.routine == Routine::eigh) return hermitian();
    if (job_.routine == Routine::svd) return singular();
    return job_.routine == Routine::iteration ? iterate() : general();
  }

 private:
  using R = Real<T>;
  using C = std::complex<R>;

  // The position of the first wanted value among all.
  [[nodiscard]] Index first() const { return command_.which == Which::largest ? result_.rows - job_.count : 0; }

  template <class Element = T>
  [[nodiscard]] Matrix<Element> room(Index rows, Index cols) const {
    return Matrix<Element>::uninitialized(queue_, rows, command_.values_only && !result_.iterative ? 0 : cols);
  }

  template <class Call>
  auto timed(Call call) {
    const auto start = std::chrono::steady_clock::now();
    auto report = call();
    result_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    result_.outcome = report.outcome;
    result_.values.clear();
    result_.residuals.clear();
    return report;
  }

  // Whether there are vectors too.
  template <class Value>
  bool take_values(const EigenReport& report, const Vector<Value>& values, Index from = 0) {
    if (!report.converged()) return false;
    result_.on_host = report.on_host;
    result_.rank = report.rank;
    const std::vector<Value> all = values.to_host();
    result_.values.assign(all.begin() + from, all.begin() + from + job_.count);
    return !command_.values_only;
  }

  [[nodiscard]] Matrix<Wide<T>> widened(Matrix<T> vectors) const {
    return converted<Wide<T>>(job_.checker, std::move(vectors), 0, job_.count);
  }

  Vectors hermitian() {
    const Matrix<T> a = job_.subject.dense<T>(queue_);
    Vector<R> values(queue_, job_.count);
    Matrix<T> vectors = room(a.rows(), job_.count);
    EighOptions options;
    if (job_.count < a.rows()) options = {.range = EigenRange::by_position, .first = first(), .count = job_.count};
    const EigenReport report = timed([&] {
      return command_.values_only ? dense::eigvalsh(queue_, a, values, options)
                                  : dense::eigh(queue_, a, values, vectors, options);
    });
    if (!take_values(report, values)) return {};
    return Bases<Wide<T>>{widened(std::move(vectors))};
  }

  Vectors general() {
    const Matrix<T> a = job_.subject.dense<T>(queue_);
    Vector<C> values(queue_, a.rows());
    Matrix<C> vectors = room<C>(a.rows(), a.rows());
    const EigOptions options{.no_balancing = job_.routine == Routine::eig_unbalanced};
    const EigenReport report = timed([&] {
      return command_.values_only ? dense::eigvals(queue_, a, values, options)
                                  : dense::eig(queue_, a, values, vectors.view(), options);
    });
    const bool with_vectors = take_values(report, values, first());
    result_.complex_values = std::ranges::any_of(result_.values, [](Complex value) { return value.imag() != 0; });
    if (!with_vectors) return {};
    if (is_complex<T> || result_.complex_values) {
      return Bases<Complex>{converted<Complex>(job_.checker, std::move(vectors), first(), job_.count)};
    }
    return Bases<double>{converted<double>(job_.checker, std::move(vectors), first(), job_.count)};
  }

  Vectors singular() {
    const Matrix<T> a = job_.subject.dense<T>(queue_);
    Vector<R> values(queue_, std::min(a.rows(), a.cols()));
    Matrix<T> u = room(a.rows(), values.size());
    Matrix<T> v = room(a.cols(), values.size());
    const EigenReport report = timed([&] {
      return command_.values_only ? dense::svdvals(queue_, a, values)
                                  : dense::svd(queue_, a, values, u.view(), v.view());
    });
    if (!take_values(report, values)) return {};
    return Bases<Wide<T>>{widened(std::move(v)), widened(std::move(u))};
  }

  Vectors iterate() {
    const SparseMatrix<T> a = job_.subject.sparse<T>(queue_);
    Vector<R> values(queue_, job_.count);
    Matrix<T> u = room(a.rows(), command_.singular ? job_.count : 0);
    Matrix<T> v = room(a.cols(), job_.count);
    const auto monitor = activity_.monitor(command_.tolerance);
    const SparseEigenReport report = timed([&] {
      if (command_.singular) {
        return sparse_svd(
            queue_, a, values, u.view(), v.view(),
            {.tolerance = command_.tolerance, .max_iterations = command_.max_iterations, .monitor = monitor});
      }
      return sparse_eigh(queue_, a, values, v.view(),
                         {.which = command_.which,
                          .method = command_.method,
                          .tolerance = command_.tolerance,
                          .max_iterations = command_.max_iterations,
                          .monitor = monitor,
                          .precond = command_.precond});
    });
    result_.method = name(report.method);
    if (report.method == EigenMethod::lobpcg) result_.precond = name(report.precond);
    result_.iterations = report.iterations;
    result_.message = report.message;
    count_from_1(result_.message);
    if (std::isnan(report.residual)) return {};
    result_.norm = report.norm;
    for (const R value : values.to_host()) result_.values.emplace_back(value);
    if (command_.singular) return Bases<Wide<T>>{widened(std::move(v)), widened(std::move(u))};
    return Bases<Wide<T>>{widened(std::move(v))};
  }

  const Job& job_;
  const SpectrumCommand& command_;
  Queue queue_;
  SpectrumResult& result_;
  Activity activity_{"Decomposing"};
};

}  // namespace

Vectors decompose(const Job& job, SpectrumResult& result) {
  if (job.command.single_precision) {
    return job.subject.complex() ? Decomposer<std::complex<float>>(job, result).run()
                                 : Decomposer<float>(job, result).run();
  }
  return job.subject.complex() ? Decomposer<Complex>(job, result).run() : Decomposer<double>(job, result).run();
}

}  // namespace gabbro::cli
