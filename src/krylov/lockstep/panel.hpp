// The device's side of a solve in lock step: a panel's vectors and scalars, and the launches of an iteration.
#pragma once

#include <span>
#include <vector>

#include "krylov/lockstep/lockstep.hpp"
#include "krylov/progress.h"
#include "runtime/launch.hpp"
#include "sparse/arithmetic/block_product.hpp"

namespace gabbro::impl {

GABBRO_DECLARE_FAMILY(lockstep);

template <class T>
struct LockstepKernels {
  GABBRO_PORTABLE_KERNELS(lockstep, T, i32);
#include "krylov/lockstep/lockstep.cl"
};

// As a Krylov method does in a round, it solves A d = scale r from d = 0.
template <class T>
class Panel {
  using K = LockstepKernels<T>;

 public:
  using Record = typename K::Record;
  static constexpr Index logged_iterations = K::logged_iterations;

  Panel(Queue& queue, const SparseMatrix<T>& a, const LockstepTask<T>& task, Index width)
      : queue_(queue),
        a_(a),
        precond_(task.precond),
        inverse_diagonal_(task.precond == nullptr ? task.inverse_diagonal : Pointer<const T>()),
        is_cg_(task.method == Method::cg),
        n_(a.rows()),
        // An odd number of cache lines or more, so that the columns of a row do not compete for one set.
        stride_(((n_ + 31) / 32 | 1) * 32),
        width_(width),
        r_(vectors()),
        p_(vectors()),
        v_(vectors()),
        d_(vectors()),
        shadow_(vectors(!is_cg_)),
        t_(vectors(!is_cg_)),
        z_(vectors(precond_ != nullptr || (!is_cg_ && inverse_diagonal_))),
        m_s_(vectors(precond_ != nullptr && !is_cg_)),
        of_product_(queue, width),
        of_residual_(queue, width),
        states_(queue, width),
        other_states_(queue, width),
        scales_(queue, width),
        targets_(queue, width),
        stops_(queue, width),
        on_device_(queue, width),
        records_(static_cast<std::size_t>(width)) {
    queue.zero(on_device_.data(), width);
  }

  // To be filled before start().
  [[nodiscard]] MatrixView<T> residuals() const { return block(r_); }

  // A column whose scale is 0 stops at once. The targets are for the squares of the scaled residuals' norms.
  void start(std::span<const RealOf<T>> scales, std::span<const RealOf<T>> targets) {
    queue_.upload(scales.data(), scales_.data(), width_);
    queue_.upload(targets.data(), targets_.data(), width_);
    run(typename K::begin_columns{.scales = scales_.data(),
                                  .r = r_.data(),
                                  .shadow = shadow_.data(),
                                  .p = p_.data(),
                                  .v = is_cg_ ? Pointer<T>() : v_.data(),
                                  .d = d_.data(),
                                  .after = states_.data(),
                                  .stops = stops_.data()});
    if (!is_cg_ || precond_ == nullptr) dots(is_cg_ ? inverse_diagonal_ : Pointer<const T>(), r_, r_, of_residual_);
    is_cg_ ? cg_direction() : bicgstab_direction();
  }

  void iterate() { is_cg_ ? iterate_cg() : iterate_bicgstab(); }

  // It waits.
  const std::vector<Record>& look() {
    queue_.download(on_device_.data(), records_.data(), width_);
    return records_;
  }

  // A scale of 0 clears that column of x.
  void write_iterates(std::span<const RealOf<T>> scales, MatrixView<T> x) {
    queue_.upload(scales.data(), scales_.data(), width_);
    run(typename K::write_iterates{
        .scales = scales_.data(), .d = d_.data(), .x = x.data(), .x_down = x.row_stride(), .x_across = x.col_stride()});
  }

 private:
  // The partial sums of <w, y> and <y, y> for each column.
  struct Dots {
    Dots(Queue& queue, Index width) : cross(queue, width * max_groups), squares(queue, width * max_groups) {}

    Array<T> cross;
    Array<T> squares;
    i32 count = 0;
  };

  [[nodiscard]] Array<T> vectors(bool wanted = true) const { return {queue_, wanted ? stride_ * width_ : 0}; }
  [[nodiscard]] MatrixView<T> block(const Array<T>& all) const { return {all.data(), n_, width_, 1, stride_}; }

  // Returns how many groups each column has. A kernel that takes the states leaves them in the other copy.
  template <class Kernel>
  i32 run(Kernel kernel) {
    kernel.n = n_;
    kernel.stride = stride_;
    kernel.width = width_;
    if constexpr (requires { kernel.room; }) kernel.room = max_groups;
    if constexpr (requires { kernel.before; }) {
      kernel.before = states_.data();
      kernel.after = other_states_.data();
      std::swap(states_, other_states_);
    }
    // On the CPU each thread takes the same rows of every column, so it stays busy when some have stopped.
    const Index groups = groups_for<Kernel>(queue_, n_ * width_);
    const Index parts = queue_.traits().backend == Backend::cpu ? groups : std::max<Index>(1, groups / width_);
    launch(queue_, {.groups = parts * width_}, kernel);
    return static_cast<i32>(parts);
  }

  void dots(Pointer<const T> inverse_diagonal, const Array<T>& w, const Array<T>& y, Dots& sums) {
    sums.count = run(typename K::column_dots{.inverse_diagonal = inverse_diagonal,
                                             .w = w.data(),
                                             .y = y.data(),
                                             .stops = stops_.data(),
                                             .w_dot_y = sums.cross.data(),
                                             .y_dot_y = sums.squares.data()});
  }

  // y = A x, with its dots.
  void product(const Array<T>& x, const Array<T>& y, const Array<T>& w) {
    of_product_.count =
        static_cast<i32>(multiply_block<T>(queue_, a_, Op::none,
                                           {.b = block(x),
                                            .c = block(y),
                                            .dots = {w.data(), of_product_.cross.data(), of_product_.squares.data()},
                                            .stops = stops_.data()}));
    if (of_product_.count == 0) dots({}, w, y, of_product_);
  }

  // What the next product reads: `from` itself, or `to`, which the kernel before has filled in the case of Jacobi.
  const Array<T>& preconditioned(Array<T>& from, Array<T>& to) {
    for (Index j = 0; precond_ != nullptr && j < width_; ++j) {
      if (records_[j].progress.stop != ROUND_RUNNING) continue;
      precond_->apply(queue_, from.data() + j * stride_, to.data() + j * stride_, stops_.data() + j);
    }
    return to.size() > 0 ? to : from;
  }

  void cg_direction() {
    const Array<T>& z = preconditioned(r_, z_);
    if (precond_ != nullptr) dots({}, z, r_, of_residual_);
    run(typename K::cg_direction{.targets = targets_.data(),
                                 .z_dot_r = of_residual_.cross.data(),
                                 .r_dot_r = of_residual_.squares.data(),
                                 .partials = of_residual_.count,
                                 .inverse_diagonal = inverse_diagonal_,
                                 .z = z.data(),
                                 .p = p_.data(),
                                 .d = d_.data(),
                                 .stops = stops_.data(),
                                 .records = on_device_.data()});
  }

  void iterate_cg() {
    product(p_, v_, p_);
    of_residual_.count = run(typename K::cg_residual{.p_dot_q = of_product_.cross.data(),
                                                     .partials = of_product_.count,
                                                     .inverse_diagonal = inverse_diagonal_,
                                                     .q = v_.data(),
                                                     .r = r_.data(),
                                                     .z_dot_r = of_residual_.cross.data(),
                                                     .r_dot_r = of_residual_.squares.data()});
    cg_direction();
  }

  void bicgstab_direction() {
    run(typename K::bicgstab_direction{.targets = targets_.data(),
                                       .shadow_dot_r = of_residual_.cross.data(),
                                       .r_dot_r = of_residual_.squares.data(),
                                       .partials = of_residual_.count,
                                       .inverse_diagonal = inverse_diagonal_,
                                       .r = r_.data(),
                                       .v = v_.data(),
                                       .p = p_.data(),
                                       .z = z_.data(),
                                       .stops = stops_.data(),
                                       .records = on_device_.data()});
  }

  void iterate_bicgstab() {
    product(preconditioned(p_, z_), v_, shadow_);
    run(typename K::bicgstab_half{.shadow_dot_v = of_product_.cross.data(),
                                  .partials = of_product_.count,
                                  .inverse_diagonal = inverse_diagonal_,
                                  .v = v_.data(),
                                  .r = r_.data(),
                                  .z = z_.data()});
    product(preconditioned(r_, precond_ != nullptr ? m_s_ : z_), t_, r_);
    of_residual_.count = run(typename K::bicgstab_finish{.s_dot_t = of_product_.cross.data(),
                                                         .t_dot_t = of_product_.squares.data(),
                                                         .partials = of_product_.count,
                                                         .inverse_diagonal = inverse_diagonal_,
                                                         .shadow = shadow_.data(),
                                                         .p = precond_ != nullptr ? z_.data() : p_.data(),
                                                         .m_s = m_s_.data(),
                                                         .t = t_.data(),
                                                         .r = r_.data(),
                                                         .d = d_.data(),
                                                         .shadow_dot_r = of_residual_.cross.data(),
                                                         .r_dot_r = of_residual_.squares.data()});
    bicgstab_direction();
  }

  Queue& queue_;
  const SparseMatrix<T>& a_;
  const Operator<T>* precond_;
  Pointer<const T> inverse_diagonal_;
  bool is_cg_;
  Index n_;
  Index stride_;
  Index width_;
  Array<T> r_, p_, v_, d_, shadow_, t_, z_, m_s_;
  Dots of_product_, of_residual_;
  Array<typename K::State> states_, other_states_;
  Array<RealOf<T>> scales_, targets_;
  Array<i32> stops_;
  Array<Record> on_device_;
  std::vector<Record> records_;  // As of the latest look.
};

}  // namespace gabbro::impl
