#include <gabbro/sparse_triangular.h>

#include "api/aliasing.hpp"
#include "api/batch_operands.hpp"
#include "api/sparse_handle.hpp"
#include "core/copy.hpp"
#include "sparse/triangular/triangle.hpp"

struct gabbro_triangular_solver : gabbro::impl::Counted {
  using Queue = gabbro::impl::Queue;

  virtual ~gabbro_triangular_solver() = default;
  [[nodiscard]] virtual const gabbro_device& device() const = 0;
  virtual void solve(Queue& queue, gabbro::Op op, const gabbro_vector_view& b, const gabbro_vector_view& x) = 0;
  virtual gabbro_triangular_info describe(Queue& queue, gabbro::Op op) = 0;
};

namespace gabbro::impl {
namespace {

// A triangle that is kept in step with its matrix.
template <class T>
class FollowedTriangle final : public gabbro_triangular_solver {
 public:
  FollowedTriangle(Queue& queue, std::shared_ptr<const SparseMatrix<T>> a, Triangle triangle,
                   const gabbro_triangular_options& options)
      : a_(std::move(a)),
        csr_(narrow(queue, a_->csr_for(queue), "a triangular solve")),
        triangle_(queue, csr_, triangle, diagonal_operand(options.diagonal), options.sweeps) {
    SquarePattern pattern(csr_.offsets, csr_.columns);
    triangle_.plan(queue, pattern, Op::none);
    follow(queue);
  }

  [[nodiscard]] const gabbro_device& device() const override { return a_->device(); }

  void solve(Queue& queue, Op op, const gabbro_vector_view& b, const gabbro_vector_view& x) override {
    const auto input = vector_operand<const T>(queue, b, "b", csr_.rows);
    const auto output = vector_operand<T>(queue, x, "x", csr_.rows);
    require(identical(as_matrix(b), as_matrix(x)) || !overlap(b, x),
            "b and x overlap; pass the same vector twice, or two that are apart");
    const Index row = follow(queue);
    require(row < 0, "the diagonal entry of row ", row,
            " (from 0) is zero, absent or too small to invert; mend it, or ask for a unit diagonal");
    const Packed<T> packed_b(queue, input);
    const PackedOutput<T> packed_x(queue, output);
    triangle_.solve(queue, op, packed_b.data(), packed_x.data(), {});
    packed_x.write_back(queue);
  }

  gabbro_triangular_info describe(Queue& queue, Op op) override {
    const Index row = follow(queue);
    const auto& planned = triangle_.planned(queue, op);
    return {.size = sizeof(gabbro_triangular_info),
            .outcome = row < 0 ? GABBRO_CONVERGED : GABBRO_ZERO_DIAGONAL,
            .row = row,
            .nnz = planned.values.size() + csr_.rows,
            .levels = planned.plan.rows.depth,
            .bytes = planned.bytes()};
  }

 private:
  // Returns the row with a zero on the diagonal, or -1. A graph may be replayed after any update, so it always gets a
  // refresh. Any other is waited for, so that other queues can use it too.
  Index follow(Queue& queue) {
    const std::scoped_lock lock(mutex_);
    const std::uint64_t present = a_->version();
    if (queue.stream().capturing()) {
      triangle_.refresh(queue);
      return version_ == present ? zero_row_ : -1;
    }
    if (version_ == present) return zero_row_;
    static_cast<void>(a_->csr_for(queue));
    triangle_.refresh(queue);
    zero_row_ = triangle_.zero_diagonal(queue);
    queue.finish();
    version_ = present;
    return zero_row_;
  }

  std::shared_ptr<const SparseMatrix<T>> a_;
  NarrowCsr<T> csr_;
  SparseTriangle<T> triangle_;
  std::mutex mutex_;
  std::optional<std::uint64_t> version_;
  Index zero_row_ = -1;
};

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

namespace {

Queue& checked_queue(gabbro_queue* queue, const gabbro_triangular_solver* solver) {
  Queue& on = not_null(queue, "queue");
  check_same_device(on, &not_null(solver, "solver").device(), "the solver");
  return on;
}

}  // namespace

gabbro_status gabbro_triangular_solver_create(gabbro_queue* queue, gabbro_sparse* matrix, gabbro_triangle triangle,
                                              const gabbro_triangular_options* options,
                                              gabbro_triangular_solver** result) {
  return guarded("TriangularSolver", [&] {
    auto& destination = not_null(result, "result");
    Queue& on = not_null(queue, "queue");
    const auto checked = read_struct(options, "options");
    const gabbro::Triangle part = triangle_operand(triangle);
    require(checked.sweeps >= 0, "sweeps is ", checked.sweeps, "; use 0 for an exact solve, or a positive count");
    const auto plan = [&]<class T>(const std::shared_ptr<SparseMatrix<T>>& a) {
      check_same_device(on, &a->device(), "the matrix");
      require(a->rows() == a->cols(), "the matrix is ", a->rows(), " x ", a->cols(), ", but must be square");
      destination = new FollowedTriangle<T>(on, a, part, checked);
    };
    std::visit(plan, not_null(matrix, "matrix").matrix);
  });
}

void gabbro_triangular_solver_retain(gabbro_triangular_solver* solver) { retain(solver); }

void gabbro_triangular_solver_release(gabbro_triangular_solver* solver) { release(solver); }

gabbro_status gabbro_triangular_solver_solve(gabbro_queue* queue, gabbro_op op, gabbro_triangular_solver* solver,
                                             gabbro_vector_view b, gabbro_vector_view x) {
  return guarded("TriangularSolver::solve", [&] {
    Queue& on = checked_queue(queue, solver);
    solver->solve(on, op_operand(op, "op"), b, x);
  });
}

gabbro_status gabbro_triangular_solver_describe(gabbro_queue* queue, gabbro_op op, gabbro_triangular_solver* solver,
                                                gabbro_triangular_info* info) {
  return guarded("TriangularSolver::info", [&] {
    Queue& on = checked_queue(queue, solver);
    auto& destination = output_struct(info, "info");
    write_struct(solver->describe(on, op_operand(op, "op")), destination);
  });
}
