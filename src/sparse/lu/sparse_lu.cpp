// Carries matrices and vectors between the device and the host, and between their precision and double.
#include "sparse/lu/sparse_lu.hpp"

#include "core/simd.hpp"
#include "runtime/backends.hpp"
#include "sparse/lu/host_solver.hpp"
#include "sparse/lu/loops.hpp"
#include "sparse/widen.hpp"

namespace gabbro::impl {
namespace {

template <class T>
std::vector<InDouble<T>> widened(Queue& queue, Pointer<const T> data, Index size) {
  std::vector<T> host(size);
  queue.download(data, host.data(), size);
  return converted<InDouble<T>>(std::move(host));
}

int host_threads(Queue& queue) {
  if (queue.traits().backend == Backend::cpu) return static_cast<int>(cpu::threads_of(queue));
  const std::shared_ptr<Device>& cpu = discover_cpu().devices.front();
  Queue host(cpu, cpu->create_stream(0));
  return static_cast<int>(cpu::threads_of(host));
}

}  // namespace

template <class T>
struct SparseLu<T>::State {
  Index rows = 0;
  Index cols = 0;
  Array<T> values;  // The matrix's own.
  std::unique_ptr<sparse_lu::HostSolver<InDouble<T>>> solver;
  LuCost cost;
  LuFindings findings;
};

template <class T>
SparseLu<T>::SparseLu(Queue& queue, const AnyCsr<T>& a, LuTask task) : state_(std::make_unique<State>()) {
  const NarrowCsr<T> csr = narrow(queue, a, "the sparse LU");
  require(task != LuTask::inverse || csr.rows == csr.cols, "the sparse LU needs a square matrix, but this one is ",
          csr.rows, " x ", csr.cols);
  HostSparse<InDouble<T>> host{csr.rows, csr.cols, to_host(queue, csr.offsets), to_host(queue, csr.columns),
                               widened<T>(queue, csr.values.data(), csr.nnz())};
  state_->rows = csr.rows;
  state_->cols = csr.cols;
  state_->values = csr.values.borrow();
  state_->solver = task == LuTask::inverse ? sparse_lu::make_inverse(std::move(host), epsilon_of<T>)
                                           : sparse_lu::make_least_squares(std::move(host), epsilon_of<T>);
  state_->cost = cost_of(state_->solver->tree(), has_imaginary<T>);
}

template <class T>
SparseLu<T>::~SparseLu() = default;

template <class T>
const LuCost& SparseLu<T>::cost() const {
  return state_->cost;
}

template <class T>
const LuFindings& SparseLu<T>::findings() const {
  return state_->findings;
}

template <class T>
const LuFindings& SparseLu<T>::factor(Queue& queue, const Cancelled& cancelled) {
  State& state = *state_;
  state.findings = {};
  std::vector<InDouble<T>> values = widened<T>(queue, state.values.data(), state.values.size());
  if (!std::all_of(values.begin(), values.end(), is_finite<InDouble<T>>)) {
    return state.findings = {.outcome = GABBRO_NOT_FINITE};
  }
  state.findings = state.solver->factor(std::move(values), {.threads = host_threads(queue), .cancelled = cancelled});
  state.cost = cost_of(state.solver->tree(), has_imaginary<T>);
  return state.findings;
}

template <class T>
void SparseLu<T>::solve(Queue& queue, Op op, Pointer<const T> b, Pointer<T> x) const {
  require(state_->findings.outcome == GABBRO_CONVERGED, "the sparse LU has no factors to solve with");
  std::vector<InDouble<T>> host = widened(queue, b, op == Op::none ? state_->rows : state_->cols);
  if (op == Op::transpose) sparse_lu::conjugate_all(host);
  host = state_->solver->solve(op != Op::none, std::move(host));
  if (op == Op::transpose) sparse_lu::conjugate_all(host);
  const std::vector<T> result = converted<T>(std::move(host));
  queue.upload(result.data(), x, std::ssize(result));
}

#define INSTANTIATE(T) template class SparseLu<T>;
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
