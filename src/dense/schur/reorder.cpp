// The diagonal blocks of a Schur form: their eigenvalues, splitting them, and exchanging neighbours.
#include <algorithm>
#include <complex>

#include "dense/schur/similarity.hpp"

namespace gabbro::impl::dense::schur {
namespace {

// For the block [a b; c d], the root of larger size of (x + d - a) x = b c. Then d + x is an eigenvalue, and (x, c)
// its vector.
template <class T>
Wide larger_root(Square<T> h, Index k) {
  const T half_gap = 0.5 * (h(k, k) - h(k + 1, k + 1));
  const double size = fmax(abs_sum(half_gap), sqrt(abs_sum(h(k, k + 1))) * sqrt(abs_sum(h(k + 1, k))));
  if (size == 0) return {};
  const T p = half_gap / size;
  // With b = 0, nothing bounds c / size.
  const T square = mul_add(p, p, is_zero(h(k, k + 1)) ? T{} : mul(h(k, k + 1) / size, h(k + 1, k) / size));
  const std::complex<double> root = std::sqrt(std::complex<double>(real_part(square), imag_part(square)));
  const double sign = real_part(p) * root.real() + imag_part(p) * root.imag() < 0 ? -size : size;
  return widened(half_gap) + sign * Wide{root.real(), root.imag()};
}

// Solves the equations in the rows of `system`, whose last column is their right side. A pivot is at least eps.
template <class T>
std::array<T, 4> solve_small(std::array<std::array<T, 5>, 4> system, Index order) {
  for (Index k = 0; k < order; ++k) {
    for (Index i = k + 1; i < order; ++i) {
      if (abs_sum(system[i][k]) > abs_sum(system[k][k])) std::swap(system[i], system[k]);
    }
    if (abs_sum(system[k][k]) < epsilon_of<T>) system[k][k] = make<T>(epsilon_of<T>);
    for (Index i = k + 1; i < order; ++i) {
      const T multiplier = divide(system[i][k], system[k][k]);
      for (Index j = k + 1; j < 5; ++j) system[i][j] -= mul(multiplier, system[k][j]);
    }
  }
  std::array<T, 4> x{};
  for (Index k = order; k-- > 0;) {
    for (Index j = k + 1; j < order; ++j) system[k][4] -= mul(system[k][j], x[j]);
    x[k] = divide(system[k][4], system[k][k]);
  }
  return x;
}

// For [A C; 0 B] with A of order p, the X of A X - X B = -C, by columns. The columns of [X; I] span B's subspace.
template <class T>
std::array<T, 4> solve_sylvester(Square<T> both, Index p) {
  const Index q = both.order - p;
  std::array<std::array<T, 5>, 4> system{};
  for (Index j = 0; j < q; ++j) {
    for (Index i = 0; i < p; ++i) {
      std::array<T, 5>& equation = system[i + j * p];
      for (Index k = 0; k < p; ++k) equation[k + j * p] += both(i, k);
      for (Index k = 0; k < q; ++k) equation[i + k * p] -= both(p + k, p + j);
      equation[4] = -both(i, p + j);
    }
  }
  return solve_small(system, p * q);
}

// Exchanges the block of order P at k with the next, of order q. It tries that on a copy first.
template <int P, class T>
bool exchange_blocks(const Similarity<T>& form, Index k, Index q) {
  const Index order = P + q;
  std::array<T, 16> elements{};
  const Square<T> copy{elements.data(), order, 4};
  double size = 0;
  for (Index j = 0; j < order; ++j) {
    for (Index i = 0; i < order; ++i) size = fmax(size, abs_sum(form.h(k + i, k + j)));
  }
  for (Index j = 0; j < order; ++j) {
    for (Index i = 0; i < order; ++i) copy(i, j) = form.h(k + i, k + j) / size;
  }
  const std::array<T, 4> x = solve_sylvester(copy, P);

  // The QR factorization of [X; I].
  std::array<T, 8> columns{};
  const Square<T> basis{columns.data(), order, 4};
  for (Index j = 0; j < q; ++j) {
    std::copy_n(x.begin() + j * P, P, &basis(0, j));
    basis(P + j, j) = make<T>(1);
  }
  const auto reflector = [&](Index j) {
    std::array<T, P + 1> column{};
    std::copy_n(&basis(j, j), P + 1, column.begin());
    return Reflector<T, P + 1>(column);
  };
  reflector(0).mix_rows(basis, 0, 1, q);
  const std::array reflectors{reflector(0), reflector(1)};

  for (Index j = 0; j < q; ++j) Similarity<T>{copy, {}}.reflect(reflectors[j], j, 0, order);
  for (Index j = 0; j < q; ++j) {
    for (Index i = q; i < order; ++i) {
      if (!(abs_sum(copy(i, j)) <= 10 * epsilon_of<T>)) return false;
    }
  }
  for (Index j = 0; j < q; ++j) form.reflect(reflectors[j], k + j, k, k + order);
  for (Index j = 0; j < q; ++j) std::fill_n(&form.h(k + q, k + j), P, T{});
  return true;
}

// Makes the block of order 2 at k triangular, given its new diagonal and the first element's eigenvector.
template <class T>
void triangularize(const Similarity<T>& form, Index k, const std::array<T, 2>& vector, T first, T second) {
  form.reflect(Reflector<T, 2>(vector), k, k, k + 2);
  form.h(k, k) = first;
  form.h(k + 1, k) = T{};
  form.h(k + 1, k + 1) = second;
}

template <class T>
bool exchange(const Similarity<T>& form, Index k, Index p, Index q) {
  if constexpr (!has_imaginary<T>) {
    if (p + q > 2) return p == 1 ? exchange_blocks<1>(form, k, q) : exchange_blocks<2>(form, k, q);
  }
  const Square<T> h = form.h;
  triangularize(form, k, {h(k, k + 1), h(k + 1, k + 1) - h(k, k)}, h(k + 1, k + 1), h(k, k));
  return true;
}

}  // namespace

template <class T>
Pair eigenvalues_of_block(Square<T> h, Index k) {
  const Wide root = larger_root(h, k);
  if (!has_imaginary<T> && root.y != 0) {
    const double mean = 0.5 * real_part(h(k, k) + h(k + 1, k + 1));
    return {Wide{mean, fabs(root.y)}, Wide{mean, -fabs(root.y)}};
  }
  const Wide change = is_zero(root) ? Wide{} : mul(divide(widened(h(k, k + 1)), root), widened(h(k + 1, k)));
  return {widened(h(k, k)) + change, widened(h(k + 1, k + 1)) - change};
}

template <class T>
void split_block(const Similarity<T>& form, Index k) {
  const Wide root = larger_root(form.h, k);
  if (!has_imaginary<T> && root.y != 0) return;
  const auto [first, second] = eigenvalues_of_block(form.h, k);
  triangularize(form, k, {make<T>(root.x, root.y), form.h(k + 1, k)}, make<T>(first.x, first.y),
                make<T>(second.x, second.y));
}

template <class T>
bool move_block_up(const Similarity<T>& form, Index from, Index size, Index to) {
  while (from > to) {
    const Index above = form.block_before(from);
    from -= above;
    if (!exchange(form, from, above, size)) return false;
  }
  return true;
}

#define GABBRO_INSTANTIATE(T)                             \
  template Pair eigenvalues_of_block(Square<T>, Index);   \
  template void split_block(const Similarity<T>&, Index); \
  template bool move_block_up(const Similarity<T>&, Index, Index, Index);
GABBRO_INSTANTIATE(double)
GABBRO_INSTANTIATE(Wide)

}  // namespace gabbro::impl::dense::schur
