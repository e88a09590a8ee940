#include "dense/schur/balance.hpp"

#include <algorithm>
#include <numeric>

#include "dense/schur/kernels.hpp"

namespace gabbro::impl::dense::schur {
namespace {

void transform(Queue& queue, const Balance& balance, i32 shift, bool takes_sizes, const AnyView& a, const AnyView& b) {
  const Array<i32> places = uploaded(queue, balance.places);
  const Array<i32> exponents = uploaded(queue, balance.exponents);
  with_type_of(a, [&]<class T>(T) {
    launch_over(queue, a.rows * a.cols,
                typename Kernels<T>::transform{.n = a.rows,
                                               .shift = shift,
                                               .takes_sizes = takes_sizes ? 1 : 0,
                                               .places = places.data(),
                                               .exponents = exponents.data(),
                                               PASS_STRIDED(a, typed<const T>(a)),
                                               PASS_STRIDED(b, typed<T>(b))},
                8);
  });
}

// Which elements off the diagonal are not zero, and how many of them each row and column has.
struct Pattern {
  Index height;
  std::vector<u32> words;
  std::vector<Index> in_row;
  std::vector<Index> in_col;

  Pattern(Queue& queue, const AnyView& a)
      : height((a.rows + 31) / 32), words(height * a.cols), in_row(a.rows), in_col(a.cols) {
    const Array<u32> marks(queue, std::ssize(words));
    with_type_of(a, [&]<class T>(T) {
      launch_over(queue, a.rows * a.cols,
                  typename Kernels<T>::mark_nonzeros{
                      .n = a.rows, .height = height, PASS_STRIDED(a, typed<const T>(a)), .words = marks.data()});
    });
    queue.download(marks.data(), words.data(), marks.size());
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i) {
        in_row[i] += at(i, j);
        in_col[j] += at(i, j);
      }
    }
  }

  [[nodiscard]] Index at(Index i, Index j) const { return words[i / 32 + j * height] >> i % 32 & 1U; }
};

// A row with nothing off the diagonal goes last, and such a column first. Either's diagonal element is an eigenvalue.
void isolate_eigenvalues(Pattern pattern, Balance& balance) {
  std::vector<i32> left = balance.places;
  const auto take = [&](auto position) {
    const i32 k = *position;
    left.erase(position);
    for (const i32 other : left) {
      pattern.in_row[other] -= pattern.at(other, k);
      pattern.in_col[other] -= pattern.at(k, other);
    }
    return k;
  };
  while (true) {
    const auto row = std::find_if(left.rbegin(), left.rend(), [&](i32 k) { return pattern.in_row[k] == 0; });
    if (row == left.rend()) break;
    balance.places[--balance.end] = take(row.base() - 1);
  }
  while (true) {
    const auto col = std::ranges::find_if(left, [&](i32 k) { return pattern.in_col[k] == 0; });
    if (col == left.end()) break;
    balance.places[balance.first++] = take(col);
  }
  std::ranges::copy(left, balance.places.begin() + balance.first);
}

// The logarithms of a D that makes each row's sum in D^-1 S D about that of its column. All of them move at once, each
// half as far as it would alone, with which the sum of all elements cannot grow. The sums include the diagonal, so
// that elements which are small beside it are left alone.
std::vector<double> equalize(Queue& queue, const AnyView& sizes, double limit) {
  constexpr int most_sweeps = 48;
  const Index n = sizes.rows;
  const AnyMatrix weights(queue, sizes.type, n, 1);
  const AnyMatrix sums(queue, sizes.type, n, 1);
  std::vector<double> logarithms(n);
  const auto weighted_sums = [&](Op op, double sign) {
    std::vector<std::complex<double>> powers(n);
    for (Index k = 0; k < n; ++k) powers[k] = std::exp2(sign * logarithms[k]);
    upload_column(queue, powers, weights);
    add_product(queue, 1, op, sizes, weights, 0, sums);
    return download_column(queue, sums);
  };
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    const auto rows = weighted_sums(Op::none, 1);
    const auto cols = weighted_sums(Op::transpose, -1);
    double longest_step = 0;
    for (Index k = 0; k < n; ++k) {
      if (rows[k].real() == 0 || cols[k].real() == 0) continue;
      const double imbalance = std::log2(rows[k].real()) - std::log2(cols[k].real()) - 2 * logarithms[k];
      const double next = std::clamp(logarithms[k] + imbalance / 4, -limit, limit);
      longest_step = std::max(longest_step, std::abs(next - logarithms[k]));
      logarithms[k] = next;
    }
    if (longest_step < 0.25) break;
  }
  return logarithms;
}

}  // namespace

Balance::Balance(Index order) : places(order), exponents(order), end(order) {
  std::iota(places.begin(), places.end(), 0);
}

bool Balance::scales() const {
  return std::ranges::any_of(exponents, [](i32 exponent) { return exponent != 0; });
}

Balance Balance::without_scaling() const {
  Balance permutation = *this;
  std::ranges::fill(permutation.exponents, 0);
  return permutation;
}

Balance find_balance(Queue& queue, const AnyView& a, i32 exponent, const AnyView& room) {
  Balance balance(a.rows);
  isolate_eigenvalues(Pattern(queue, a), balance);
  const Index order = balance.end - balance.first;
  if (order == 0) return balance;

  // The largest size takes a quarter of the exponents above 1, and the weights half, so no sum overflows.
  const i32 quarter = is_single(a.type) ? 30 : 250;
  transform(queue, balance, quarter - exponent, true, a, room);
  const std::vector<double> logarithms =
      equalize(queue, rows_of(columns_of(room, balance.first, order), balance.first, order), 2 * quarter);
  // A mild scaling would gain less than its check costs.
  const auto [least, most] = std::ranges::minmax(logarithms);
  if (most - least < 3) return balance;
  for (Index k = 0; k < order; ++k) balance.exponents[balance.first + k] = static_cast<i32>(std::lround(logarithms[k]));
  return balance;
}

void apply_balance(Queue& queue, const Balance& balance, i32 shift, const AnyView& a, const AnyView& b) {
  transform(queue, balance, shift, false, a, b);
}

}  // namespace gabbro::impl::dense::schur
