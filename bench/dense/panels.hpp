// Products on the host with a matrix that lies on the device, and may be too large to download at once. They share no
// code with the library, use every processor, and sum in double precision.
#pragma once

#include <algorithm>
#include <complex>
#include <future>
#include <gabbro/memory.hpp>
#include <optional>
#include <thread>
#include <vector>

namespace gabbro::bench {

template <class T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double, std::complex<double>>;

// a b and conj(a) b, without the standard's slow care for infinities.
inline double times(double a, double b) { return a * b; }
inline std::complex<double> times(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
inline double conj_times(double a, double b) { return a * b; }
inline std::complex<double> conj_times(std::complex<double> a, std::complex<double> b) {
  return times(std::conj(a), b);
}

// The sum of conj(a) x, in several chains.
template <class T, class X>
Wide<T> inner(const T* a, const X* x, Index count) {
  constexpr Index chains = 8;
  Wide<T> sums[chains]{};
  Index i = 0;
  for (; i + chains <= count; i += chains) {
    for (Index k = 0; k < chains; ++k) sums[k] += conj_times(Wide<T>(a[i + k]), Wide<T>(x[i + k]));
  }
  for (; i < count; ++i) sums[0] += conj_times(Wide<T>(a[i]), Wide<T>(x[i]));
  for (Index k = 1; k < chains; ++k) sums[0] += sums[k];
  return sums[0];
}

// y += a weight
template <class T>
void add_multiple(const T* a, Wide<T> weight, Wide<T>* y, Index count) {
  for (Index i = 0; i < count; ++i) y[i] += times(Wide<T>(a[i]), weight);
}

enum class Region { all, upper, lower, below_diagonal };

// Some whole columns. Vectors are indexed as the matrix is.
template <class T>
class Panel {
 public:
  using Numbers = std::vector<Wide<T>>;

  Panel(const T* elements, Index rows, Index first, Index end)
      : elements_(elements), rows_(rows), first_(first), end_(end) {}

  [[nodiscard]] Index first() const { return first_; }
  [[nodiscard]] Index end() const { return end_; }
  [[nodiscard]] const T* column(Index j) const { return elements_ + (j - first_) * rows_; }

  // y += A x
  void add_product(Region region, const Numbers& x, Numbers& y) const {
    in_shares(top(region, first_), bottom(region, end_ - 1), [&](Index from, Index to) {
      for (Index j = first_; j < end_; ++j) {
        const Index i = std::max(from, top(region, j));
        add_multiple(column(j) + i, x[j], y.data() + i, std::min(to, bottom(region, j)) - i);
      }
    });
  }

  // y += A^H x
  void add_adjoint_product(Region region, const Numbers& x, Numbers& y) const {
    for_each_column(region, [&](Index j, Index i, Index count) { y[j] += inner(column(j) + i, x.data() + i, count); });
  }

  // Calls body(j, first row, rows) for the region's part of each column, on several threads.
  template <class Body>
  void for_each_column(Region region, const Body& body) const {
    in_shares(first_, end_, [&](Index from, Index to) {
      for (Index j = from; j < to; ++j) body(j, top(region, j), bottom(region, j) - top(region, j));
    });
  }

 private:
  [[nodiscard]] static Index top(Region region, Index j) {
    if (region == Region::below_diagonal) return j + 1;
    return region == Region::lower ? j : 0;
  }
  [[nodiscard]] Index bottom(Region region, Index j) const { return region == Region::upper ? j + 1 : rows_; }

  template <class Body>
  void in_shares(Index from, Index to, const Body& body) const {
    const Index processors = std::max(1U, std::thread::hardware_concurrency());
    const Index shares = std::clamp<Index>(rows_ * (end_ - first_) >> 16, 1, processors);
    const auto start = [&](Index share) { return from + (to - from) * share / shares; };
    std::vector<std::future<void>> others;
    for (Index s = 1; s < shares; ++s) others.push_back(std::async(std::launch::async, body, start(s), start(s + 1)));
    body(from, start(1));
  }

  const T* elements_;
  Index rows_, first_, end_;
};

// Downloads matrices that are stored by columns, with no gaps and no more columns than rows.
class PanelReader {
 public:
  explicit PanelReader(Queue queue, Index panel_bytes = Index{256} << 20)
      : queue_(std::move(queue)), panel_bytes_(panel_bytes) {}

  // From the last panel to the first.
  template <class T, class Body>
  void backwards(const gabbro_matrix_view& a, const Body& body) {
    constexpr Index words = sizeof(T) / 4;
    const Index width = std::clamp<Index>(panel_bytes_ / (a.rows * Index{sizeof(T)}), 1, a.cols);
    if (!host_ || host_->size() < width * a.rows * words) host_.emplace(queue_, width * a.rows * words);
    const Pointer<T> host(reinterpret_cast<T*>(host_->data()));
    for (Index end = a.cols; end > 0; end -= width) {
      const Index first = std::max<Index>(0, end - width);
      const Index count = (end - first) * a.rows;
      copy(queue_, VectorView<const T>(Pointer<const T>(a.data) + first * a.rows, count), VectorView<T>(host, count));
      body(Panel<T>(host.raw(), a.rows, first, end));
    }
  }

  template <class T>
  [[nodiscard]] std::vector<T> whole(const gabbro_vector_view& x) const {
    return to_host(queue_, VectorView<const T>(Pointer<const T>(x.data), x.size));
  }

 private:
  Queue queue_;
  Index panel_bytes_;
  std::optional<PinnedArray<std::int32_t>> host_;
};

}  // namespace gabbro::bench
