// For testing routines whose matrix stays on the host.
#pragma once

#include <cstdlib>
#include <gabbro/multi.hpp>

#include "support/factorizations.hpp"

namespace gabbro::test {

using detail::check;

template <class AnyView>
AnyView on_host(AnyView view) {
  view.data.device = nullptr;
  return view;
}

inline constexpr std::array factorizers_of_large{Factorizer{Family::lu}, Factorizer{Family::cholesky, Triangle::lower},
                                                 Factorizer{Family::cholesky, Triangle::upper}};

class OnHost : public OnFactorizers {
 protected:
  // With room for a part of the matrix, beside what a panel's groups exchange.
  [[nodiscard]] Queue capped(Queue own, Index rows, Index cols, double part = 0.8) const {
    const char* const kernels = std::getenv("GABBRO_KERNELS");
    const bool portable = kernels != nullptr && std::string(kernels) == "portable";
    const Index fixed = own.device().backend == Backend::cuda && !portable ? 204 << 10 : 16 << 10;
    own.limit_pool(fixed + static_cast<Index>(part * static_cast<double>(rows * cols * kind.bytes)));
    return own;
  }

  [[nodiscard]] StoredMatrix hold(const Dense& a, MatrixStorage storage = MatrixStorage::padded) const {
    return {cpu, kind, a, storage};
  }

  static void factor(const Queue& on, const Factored& f) {
    const gabbro_scalar_view info = on_host(f.status.c_scalar());
    check(f.how.has_triangle() ? gabbro_potrf(on.handle(), f.triangle(), on_host(f.view), info)
                               : gabbro_getrf(on.handle(), on_host(f.view), on_host(f.pivots.c_vector()), info));
  }

  static void factor(const QueueList& queues, const Factored& f) {
    const gabbro_queue_list list = queues.c_list();
    check(f.how.has_triangle() ? gabbro_multi_potrf(&list, f.triangle(), f.view, f.status.c_scalar())
                               : gabbro_multi_getrf(&list, f.view, f.pivots.c_vector(), f.status.c_scalar()));
  }

  // Q is applied by the CPU, in core.
  void expect_qr_of(const Dense& given, const StoredMatrix& a, const StoredMatrix& tau) {
    const Dense r = triangle_of(a.download(), Triangle::upper);
    const auto product = [&](const Dense& x) {
      const StoredMatrix y = hold(r * x);
      check(gabbro_apply_q(cpu.handle(), GABBRO_LEFT, GABBRO_OP_NONE, a.c_view(), tau.c_vector(), y.c_view()));
      return y.download();
    };
    EXPECT_LT(probe_ratio(given, product), most_ratio);
  }

  Queue cpu{"cpu"};
  // A real card's workspace alone exceeds the small matrices, so GABBRO_TEST_SMALL does not shrink them there.
  bool on_card = queue.device().backend == Backend::cuda && !queue.device().name.starts_with("Emulated");
  Index n = on_card ? 1531 : size_for_device(170, 203, 1531);
  Index turn = kind.type;  // Each type starts at another storage.
};

}  // namespace gabbro::test
