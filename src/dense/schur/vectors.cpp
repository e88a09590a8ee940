#include "dense/schur/vectors.hpp"

#include "dense/schur/kernels.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// V = Z X, where X is triangular but for a subdiagonal or a superdiagonal.
void multiply_triangular(Queue& queue, Side side, const AnyView& z, const AnyView& x, const AnyView& v) {
  constexpr Index width = 256;
  const Index n = z.rows;
  for (Index j = 0; j < n; j += width) {
    const Index cols = std::min(width, n - j);
    const Index first = side == Side::right ? 0 : std::max<Index>(j - 1, 0);
    const Index terms = (side == Side::right ? std::min(j + cols + 1, n) : n) - first;
    add_product(queue, 1, Op::none, columns_of(z, first, terms), rows_of(columns_of(x, j, cols), first, terms), 0,
                columns_of(v, j, cols));
  }
}

}  // namespace

std::vector<i32> starts_of_vectors(std::span<const Wide> values, gabbro_type type) {
  std::vector<i32> starts{0};
  while (starts.back() < std::ssize(values)) {
    starts.push_back(starts.back() + (!has_two_parts(type) && values[starts.back()].y > 0 ? 2 : 1));
  }
  return starts;
}

PackedVectors::PackedVectors(Queue& queue, Side side, const Balance& balance, const std::vector<i32>& starts,
                             const AnyView& z, const AnyView& x)
    : queue_(queue),
      side_(side),
      balance_(balance),
      starts_(starts),
      count_(std::ssize(starts) - 1),
      stored_starts_(uploaded(queue, starts)),
      v_(queue, z.type, z.rows, z.cols) {
  const Array<i32> exponents = uploaded(queue, balance.exponents);
  multiply_triangular(queue, side, z, x, v_);
  with_type_of(v_, [&]<class T>(T) {
    constexpr Index bytes_per_thread = 2 * sizeof(RealOf<T>) + sizeof(i32);
    launch(queue, {.groups = count_, .shared_bytes = queue.traits().group_size * bytes_per_thread},
           typename Kernels<T>::normalize_vectors{.n = v_.rows,
                                                  .sign = side == Side::right ? 1 : -1,
                                                  .exponents = exponents.data(),
                                                  .starts = stored_starts_.data(),
                                                  .v = Pointer<T>(v_.data),
                                                  .across = v_.col_stride});
  });
}

double PackedVectors::worst_residual(const AnyView& b, std::span<const Wide> values) const {
  const AnyMatrix products(queue_, b.type, b.rows, b.cols);
  add_product(queue_, 1, side_ == Side::right ? Op::none : Op::adjoint, b, v_, 0, products);
  return with_type_of(b, [&]<class T>(T) -> double {
    using R = RealOf<T>;
    std::vector<R> parts(2 * count_);
    for (Index k = 0; k < count_; ++k) {
      const Wide value = values[starts_[k]];
      parts[2 * k] = static_cast<R>(value.x);
      parts[2 * k + 1] = static_cast<R>(side_ == Side::right ? value.y : -value.y);
    }
    const Array<R> stored_parts = uploaded(queue_, parts);
    const Array<R> lengths(queue_, count_);
    launch(queue_, {.groups = count_},
           typename Kernels<T>::measure_residuals{.n = b.rows,
                                                  .starts = stored_starts_.data(),
                                                  .values = stored_parts.data(),
                                                  .v = Pointer<const T>(v_.data),
                                                  .products = Pointer<const T>(products.data),
                                                  .across = v_.col_stride,
                                                  .lengths = lengths.data()});
    queue_.download(lengths.data(), parts.data(), count_);
    R worst = 0;
    for (Index k = 0; k < count_; ++k) worst = isnan(parts[k]) ? parts[k] : larger(worst, parts[k]);
    return worst;
  });
}

void PackedVectors::unpack(const std::vector<i32>& targets, const AnyView& result) const {
  const Array<i32> stored_targets = uploaded(queue_, targets);
  const Array<i32> places = uploaded(queue_, balance_.places);
  with_type_of(v_, [&]<class T>(T) {
    launch(queue_, {.groups = count_},
           typename Kernels<T>::unpack{.n = v_.rows,
                                       .starts = stored_starts_.data(),
                                       .targets = stored_targets.data(),
                                       .places = places.data(),
                                       .v = Pointer<const T>(v_.data),
                                       .across = v_.col_stride,
                                       .result = Pointer<RealOf<T>>(result.data),
                                       .result_down = 2 * result.row_stride,
                                       .result_across = 2 * result.col_stride});
  });
}

}  // namespace gabbro::impl::dense::schur
