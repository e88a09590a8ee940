#include "krylov/persistent/persistent.hpp"

#include "krylov/persistent/placement.hpp"
#include "runtime/launch.hpp"
#include "runtime/log.hpp"
#include "sparse/matrix.hpp"

namespace gabbro::impl {
namespace {

// Each launch copies the matrix to the chip afresh, and so never has stale values.
template <class T>
class Persistent final : public Krylov<T> {
 public:
  Persistent(const MethodSetup<T>& setup, const PersistentMethod& method, const Csr<T, i32>& a,
             const Placement& placement)
      : queue_(setup.queue),
        kernel_(*placement.kernel),
        grid_(placement.grid),
        least_advance_(method.least_advance),
        work_stride_((a.rows + 31) / 32 * 32),
        strip_starts_(queue_, std::ssize(placement.strip_starts)),
        work_(queue_, method.work_vectors * work_stride_),
        partials_(queue_, 2 * method.sums * most_persistent_groups),
        barrier_(queue_, 2),
        state_(queue_, persistent_state_bytes) {
    queue_.upload(placement.strip_starts.data(), strip_starts_.data(), strip_starts_.size());
    queue_.zero(barrier_.data(), barrier_.size());
    arguments_.layout = placement.layout;
    arguments_.layout.strip_starts = strip_starts_.data().raw();
    arguments_.offsets = a.offsets.data().raw();
    arguments_.columns = a.columns.data().raw();
    arguments_.values = a.values.data().raw();
    arguments_.work = work_.data().raw();
    arguments_.partials = partials_.data().raw();
    arguments_.barrier = barrier_.data().raw();
    arguments_.state = state_.data().raw();
    arguments_.work_stride = work_stride_;
    arguments_.restart = static_cast<i32>(setup.restart);
  }

  void start(const Round<T>& round) override {
    arguments_.residual = round.residual.raw();
    arguments_.r = round.r.raw();
    arguments_.correction = round.correction.raw();
    arguments_.inverse_diagonal = round.inverse_diagonal.raw();
    arguments_.progress = round.progress.raw();
    arguments_.log = round.log.raw();
    arguments_.scale = round.scale;
    arguments_.target_squared = round.target_squared;
    arguments_.pause_at = 0;
    arguments_.resuming = 0;
  }

  void advance(Index iterations) override {
    arguments_.pause_at += iterations;
    launch_tuned(queue_, kernel_, grid_, arguments_);
    arguments_.resuming = 1;
  }

  [[nodiscard]] bool persistent() const override { return true; }
  [[nodiscard]] Index least_advance() const override { return least_advance_; }

 private:
  Queue& queue_;
  const KernelId& kernel_;
  Grid grid_;
  Index least_advance_;
  Index work_stride_;
  Array<i32> strip_starts_;
  Array<T> work_;
  Array<T> partials_;
  Array<u32> barrier_;
  Array<char> state_;
  PersistentArguments<T> arguments_{};
};

}  // namespace

template <class T>
std::unique_ptr<Krylov<T>> make_persistent(const MethodSetup<T>& setup, const PersistentMethod& method) {
  if (!setup.may_persist || setup.precond != nullptr || !setup.queue.tuned_for(Backend::cuda)) return nullptr;
  const auto* const matrix = dynamic_cast<const SparseMatrix<T>*>(&setup.a);
  const auto* const csr = matrix != nullptr ? std::get_if<Csr<T, i32>>(&matrix->csr()) : nullptr;
  if (csr == nullptr || csr->nnz() == 0) return nullptr;
  const auto placement = place_on_chip(setup.queue, csr->offsets, csr->nnz(), sizeof(T), method);
  if (!placement) {
    give_way(setup.queue, "persistent solver", "the system does not fit on the chip");
    return nullptr;
  }
  return std::make_unique<Persistent<T>>(setup, method, *csr, *placement);
}

#define INSTANTIATE(T) \
  template std::unique_ptr<Krylov<T>> make_persistent(const MethodSetup<T>&, const PersistentMethod&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
