// Solving a system whose arrays lie on the host. host_solve.h describes each call.
#pragma once

#include <gabbro/host_solve.h>

#include <gabbro/solve.hpp>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace gabbro {

enum class DevicePrecision : gabbro_device_precision {
  automatic = GABBRO_DEVICE_PRECISION_AUTO,
  refined = GABBRO_DEVICE_PRECISION_REFINED,
  single = GABBRO_DEVICE_PRECISION_SINGLE,
};

struct HostOptions {
  DevicePrecision device_precision = DevicePrecision::automatic;
  int threads = 0;
  bool stay_on_device = false;
};

// Refers to a matrix on the host, whose arrays must last until a solver has been made of it. It keeps
// temporary arrays, and a temporary HostCsr.
template <class T>
class HostOperator {
 public:
  template <ReadableVector Offsets, ReadableVector Cols>
  HostOperator(Index rows, Index cols, Offsets&& row_offsets, Cols&& col_indices, HeldView<T> values,
               int index_base = 0) {
    static_assert(std::is_signed_v<detail::ValueOf<Offsets>> && std::is_signed_v<detail::ValueOf<Cols>>,
                  "indices are signed, of 32 or 64 bits: use int or gabbro::Index, not size_t");
    struct Arrays {
      HeldView<detail::ValueOf<Offsets>> offsets;
      HeldView<detail::ValueOf<Cols>> cols;
      HeldView<T> values;
    };
    Arrays arrays{std::forward<Offsets>(row_offsets), std::forward<Cols>(col_indices), std::move(values)};
    a_.rows = rows;
    a_.cols = cols;
    a_.row_offsets = arrays.offsets.c_view();
    a_.col_indices = arrays.cols.c_view();
    a_.values = arrays.values.c_view();
    a_.index_base = index_base;
    kept_ = std::make_shared<Arrays>(std::move(arrays));
  }

  HostOperator(const HostCsr<T>& a) : HostOperator(a.rows, a.cols, a.row_offsets, a.col_indices, a.values) {}
  HostOperator(HostCsr<T>&& a) : HostOperator(std::as_const(a)) { kept_ = std::make_shared<HostCsr<T>>(std::move(a)); }

  explicit HostOperator(MatrixView<const T> dense) {
    a_.rows = dense.rows();
    a_.cols = dense.cols();
    a_.dense = dense.c_view();
  }

  // As Operator's.
  [[nodiscard]] HostOperator with_constant_null_space() const { return with_spaces({}, {}); }
  [[nodiscard]] HostOperator with_null_space(MatrixView<const T> basis) const {
    return with_spaces(basis.c_view(), {});
  }
  [[nodiscard]] HostOperator with_null_space(MatrixView<const T> right, MatrixView<const T> left) const {
    return with_spaces(right.c_view(), left.c_view());
  }

  [[nodiscard]] Index rows() const { return a_.rows; }
  [[nodiscard]] Index cols() const { return a_.cols; }
  [[nodiscard]] const gabbro_host_operator& c_view() const { return a_; }

 private:
  [[nodiscard]] HostOperator with_spaces(const gabbro_matrix_view& right, const gabbro_matrix_view& left) const {
    HostOperator result = *this;
    result.a_.has_null_space = 1;
    result.a_.null_space = right;
    result.a_.left_null_space = left;
    return result;
  }

  gabbro_host_operator a_ = detail::sized<gabbro_host_operator>();
  std::shared_ptr<void> kept_;
};

template <class Offsets, class Cols, class Values>
HostOperator(Index, Index, const Offsets&, const Cols&, const Values&, int = 0)
    -> HostOperator<detail::ValueOf<Values>>;
template <class T>
HostOperator(MatrixView<T>) -> HostOperator<std::remove_const_t<T>>;

// As Solver, with b and x on the host.
template <class T>
class HostSolver : public BasicSolver<T> {
 public:
  HostSolver(const Queue& queue, const HostOperator<T>& a, const SolverOptions& options = {},
             const HostOptions& host_options = {}) {
    gabbro_precond_options nested;
    const auto c_options = detail::to_c(options, nested);
    auto c_host = detail::sized<gabbro_host_options>();
    c_host.device_precision = static_cast<gabbro_device_precision>(host_options.device_precision);
    c_host.threads = host_options.threads;
    c_host.stay_on_device = host_options.stay_on_device ? 1 : 0;
    detail::check(gabbro_host_solver_create(queue.handle(), &a.c_view(), &c_options, &c_host, this->out()));
  }

  // New values for a CSR matrix, in the number and order of the first.
  void update(VectorView<const T> values) { detail::check(gabbro_host_solver_update(this->handle(), values.c_view())); }
};

template <class T>
HostSolver(Queue, HostCsr<T>, SolverOptions = {}, HostOptions = {}) -> HostSolver<T>;

// Solves once.
template <class T>
Solution<T, std::vector<T>> solve(const Queue& queue, const HostOperator<T>& a,
                                  std::type_identity_t<VectorView<const T>> b, const SolverOptions& options = {},
                                  const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  HostSolver<T> solver(queue, a, options);
  std::vector<T> x(static_cast<std::size_t>(this_solve.op == Op::none ? a.cols() : a.rows()));
  Report report = solver.solve(b, x, this_solve);
  return {std::move(report), std::move(x)};
}

template <class T>
Solution<T, std::vector<T>> solve(const Queue& queue, const HostCsr<T>& a, std::type_identity_t<VectorView<const T>> b,
                                  const SolverOptions& options = {},
                                  const std::type_identity_t<SolveOptions<T>>& this_solve = {}) {
  return solve(queue, HostOperator<T>(a), b, options, this_solve);
}

}  // namespace gabbro
