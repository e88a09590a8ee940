// Runs gabbro_batched_eigh and gabbro_batched_svd on matrices from the host, and judges their results.
#pragma once

#include <gabbro/batched_eigen.h>

#include <algorithm>
#include <functional>

#include "support/batches.hpp"

namespace gabbro::test {

using Infos = std::vector<std::int32_t>;

enum class Decomposition : unsigned char { eigh, svd };

// The operands of a call: A, the values, and then eigh's vectors, or U and V.
struct SpectralCall {
  std::vector<gabbro_batch_view> views;
  gabbro_vector_view info;
};

struct SpectralSetting {
  BatchStorage storage = BatchStorage::padded;
  gabbro_triangle triangle = GABBRO_LOWER;
  bool wants_u = true;  // Or eigh's vectors.
  bool wants_v = true;
  bool full = false;
  Infos active{};
  std::function<void(SpectralCall&)> meddle = [](SpectralCall&) {};
  std::function<void(const std::function<void()>&)> perform = [](const std::function<void()>& call) { call(); };
};

struct Spectra {
  Matrices a;
  Matrices values;
  Matrices u;
  Matrices v;
  Infos info;

  [[nodiscard]] bool same_problem(std::size_t k, const Spectra& other, std::size_t other_k) const {
    return identical(values[k], other.values[other_k]) && identical(u[k], other.u[other_k]) &&
           identical(v[k], other.v[other_k]);
  }
};

class OnSpectra : public OnBatches {
 protected:
  static constexpr double unwritten = -77;
  static constexpr double most_error = 50;  // Times n eps.

  [[nodiscard]] const Kind& real_kind() const { return kind_of(kind.eps < 1e-10 ? GABBRO_DOUBLE : GABBRO_FLOAT); }

  [[nodiscard]] Dense hermitian_part(const Dense& a) const {
    const Dense half = 0.5 * a;
    return rounded(kind, half + apply(Op::adjoint, half));
  }

  Matrices random_hermitian(const std::vector<Index>& orders) {
    Matrices all;
    for (const Index n : orders) all.push_back(hermitian_part(random_matrix(n, n)));
    return all;
  }

  // It throws what the C++ API would.
  Spectra run(Decomposition what, const Matrices& given, const SpectralSetting& setting = {}) {
    Spectra got;
    for (const Dense& a : given) {
      const Index order = std::min(a.rows, a.cols);
      got.values.emplace_back(order, 1, unwritten);
      got.u.emplace_back(a.rows, setting.full ? a.rows : order, unwritten);
      got.v.emplace_back(a.cols, setting.full ? a.cols : order, unwritten);
    }
    const StoredBatch a = store(given, setting.storage);
    const StoredBatch values(queue, real_kind(), got.values, setting.storage);
    const StoredBatch u = store(got.u, setting.storage);
    const StoredBatch v = store(got.v, setting.storage);
    auto info = unset_info(std::ssize(given));
    const Vector<std::int32_t> active(queue, setting.active);
    gabbro_batched_options options{};
    options.size = sizeof options;
    if (!setting.active.empty()) options.active = active.view().c_view();
    SpectralCall call{{a.c_view(), values.c_view(), u.c_view(), v.c_view()}, info.view().c_view()};
    setting.meddle(call);

    const gabbro_batch_view* const views = call.views.data();
    const gabbro_batch_view* const left = setting.wants_u ? views + 2 : nullptr;
    const gabbro_batch_view* const right = setting.wants_v ? views + 3 : nullptr;
    const QueueCounters before = queue.counters();
    const Index allocated = queue.pool_usage().driver_allocations;
    setting.perform([&] {
      detail::check(
          what == Decomposition::eigh
              ? gabbro_batched_eigh(queue.handle(), setting.triangle, views, views + 1, left, call.info, &options)
              : gabbro_batched_svd(queue.handle(), views, views + 1, left, right, call.info, &options));
    });
    const QueueCounters after = queue.counters();
    allocations = queue.pool_usage().driver_allocations - allocated;
    EXPECT_EQ(after.waits + after.uploads + after.downloads, before.waits + before.uploads + before.downloads);
    return {a.download(), values.download(), u.download(), v.download(), info.to_host()};
  }

  // A small residual with orthonormal vectors also proves the values.
  void expect_decomposed(Decomposition what, const Matrices& given, const Spectra& got) const {
    for (std::size_t k = 0; k < given.size(); ++k) {
      SCOPED_TRACE("problem " + std::to_string(k) + ", " + std::to_string(given[k].rows) + " x " +
                   std::to_string(given[k].cols));
      EXPECT_EQ(got.info[k], 0);
      expect_decomposed(what, given[k], got.values[k], got.u[k], what == Decomposition::eigh ? got.u[k] : got.v[k]);
    }
  }

  void expect_decomposed(Decomposition what, const Dense& a, const Dense& values, const Dense& u,
                         const Dense& v) const {
    const Index n = std::max(a.rows, a.cols);
    for (const Dense* vectors : {&u, &v}) {
      if (vectors->cols == 0) continue;
      const Dense error = apply(Op::adjoint, *vectors) * *vectors - identity(vectors->cols);
      EXPECT_LT(test_ratio(kind, error, 1, n), most_error) << "orthogonality";
    }
    if (values.rows == 0) return;
    // Near 1, the check itself neither overflows nor underflows.
    const double size = std::max({std::abs(values(0, 0)), std::abs(values(values.rows - 1, 0)), kind.least_normal});
    const double down = std::ldexp(1.0, -std::ilogb(size));
    Dense middle(u.cols, v.cols);
    for (Index i = 0; i < values.rows; ++i) {
      middle(i, i) = down * values(i, 0);
      const double value = values(i, 0).real();
      const double before = values(std::max<Index>(i - 1, 0), 0).real();
      EXPECT_TRUE(what == Decomposition::eigh ? before <= value : before >= value && value >= 0) << "value " << i;
    }
    const Dense error = down * a - u * middle * apply(Op::adjoint, v);
    EXPECT_LT(test_ratio(kind, error, down * size, n), most_error) << "residual";
  }

  Index allocations = 0;  // From the driver, by the last call.
};

}  // namespace gabbro::test
