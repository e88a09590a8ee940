// Queues with a chosen BLAS, and matrices that several of one device work on.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <vector>

#include "blas/level3.hpp"
#include "runtime/choice.hpp"
#include "support/environment.hpp"

namespace gabbro::impl {

inline std::unique_ptr<Queue> queue_with(const std::string& blas, int threads = 1, const char* device = "cpu",
                                         const char* kernels = "tuned") {
  const test::ScopedVariable chosen_blas("GABBRO_BLAS", blas);
  const test::ScopedVariable chosen_kernels("GABBRO_KERNELS", kernels);
  AdoptedStream opened = open_stream({.device = device, .threads = threads}).opened;
  return std::make_unique<Queue>(opened.device, std::move(opened.stream));
}

inline std::unique_ptr<Queue> portable_queue(const char* device = "cpu") {
  return queue_with("builtin", 1, device, "portable");
}

enum class Order : unsigned char { columns, rows, scattered };

// It starts as small whole numbers, gaps included, whose sums and products are exact in any order.
template <class T>
class Sample {
 public:
  Sample(Queue& queue, Index rows, Index cols, Order order = Order::columns, unsigned seed = 1)
      : host_(static_cast<std::size_t>((rows + 3) * (cols + 3) * (order == Order::scattered ? 2 : 1))),
        device_(queue, std::ssize(host_)),
        view_(device_.data() + 1, rows, cols, 1, rows + 3) {
    if (order == Order::rows) view_ = {device_.data(), rows, cols, cols + 2, 1};
    if (order == Order::scattered) view_ = {device_.data() + 2 * rows, rows, cols, -2, 2 * rows + 1};
    std::minstd_rand random(seed);
    const auto next = [&] { return static_cast<RealOf<T>>(random() % 7) - 3; };
    for (T& value : host_) {
      const RealOf<T> re = next();
      value = make<T>(re, next());
    }
    upload(queue);
  }

  [[nodiscard]] MatrixView<T> view() const { return view_; }

  // The host's copy.
  T& operator()(Index i, Index j) {
    const Index start = view_.data().raw() - device_.data().raw();
    return host_[static_cast<std::size_t>(start + i * view_.row_stride() + j * view_.col_stride())];
  }
  void upload(Queue& queue) const { queue.upload<T>(host_.data(), device_.data(), device_.size()); }

  [[nodiscard]] std::vector<T> download(Queue& queue) const {
    std::vector<T> now(host_.size());
    queue.download(device_.data(), now.data(), device_.size());
    return now;
  }

 private:
  std::vector<T> host_;
  Array<T> device_;
  MatrixView<T> view_;
};

// NaN agrees only with NaN.
template <class T>
Index count_differences(const std::vector<T>& found, const std::vector<T>& known, double tolerance = 0) {
  Index count = 0;
  for (std::size_t k = 0; k < known.size(); ++k) {
    const bool close = abs_sum(found[k] - known[k]) <= tolerance * (1 + abs_sum(known[k]));
    count += close || (isnan(abs_sum(found[k])) && isnan(abs_sum(known[k]))) ? 0 : 1;
  }
  return count;
}

using Scalars = testing::Types<float, double, Complex<float>, Complex<double>>;

}  // namespace gabbro::impl
