#include "problems.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// NOLINTBEGIN(readability-named-parameter)
extern "C" {
void dgesv_(const int*, const int*, double*, const int*, int*, double*, const int*, int*);
void dsytrf_(const char*, const int*, double*, const int*, int*, double*, const int*, int*);
void dsytri_(const char*, const int*, double*, const int*, const int*, double*, int*);
void dorgqr_(const int*, const int*, const int*, double*, const int*, const double*, double*, const int*, int*);
void dgeev_(const char*, const char*, const int*, double*, const int*, double*, double*, double*, const int*, double*,
            const int*, double*, const int*, int*);
void dgelsd_(const int*, const int*, const int*, double*, const int*, double*, const int*, double*, const double*, int*,
             double*, const int*, int*, int*);
void dsyev_(const char*, const char*, const int*, double*, const int*, double*, double*, const int*, int*);
}
// NOLINTEND(readability-named-parameter)

namespace {

constexpr double untouched = 777;

// Square and random, with a gap after each column that must stay as it is.
struct Square {
  int n;
  int leading;
  std::vector<double> values;

  Square(int order, unsigned seed)
      : n(order), leading(order + 3), values(static_cast<std::size_t>(leading) * n, untouched) {
    for (int k = 0; k < n * n; ++k) {
      seed = seed * 1664525 + 1013904223;
      (*this)(k % n, k / n) = (seed >> 8) / 0x1p23 - 1;
    }
  }
  Square(const Square&) = default;
  Square& operator=(const Square&) = delete;
  ~Square() {
    for (int j = 0; j < n; ++j) expect((*this)(n, j) == untouched, "the gaps between columns stay");
  }

  double& operator()(int i, int j) { return values[i + static_cast<std::size_t>(j) * leading]; }
  double* data() { return values.data(); }
};

double product(Square& a, Square& b, int i, int j) {
  double sum = 0;
  for (int k = 0; k < a.n; ++k) sum += a(i, k) * b(k, j);
  return sum;
}

bool near(double x, double y) { return std::abs(x - y) < 1e-8; }

// Of a large matrix only some rows are checked, in every column.
template <class Holds>
void expect_of_elements(int n, const char* claim, const Holds& holds) {
  for (int j = 0; j < n; ++j) {
    for (int i = n - 1; i >= 0; i -= n > 100 ? n / 3 : 1) expect(holds(i, j), claim);
  }
}

// Calls routine(work, &size) with a query, and then with that much.
template <class Routine>
void with_workspace(const Routine& routine) {
  double wanted = 0;
  int size = -1;
  routine(&wanted, &size);
  size = static_cast<int>(wanted);
  std::vector<double> work(size);
  routine(work.data(), &size);
}

}  // namespace

void expect(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "It is not so that %s\n", claim);
  std::_Exit(2);
}

void multiply(int n) {
  Square a(n, 1);
  Square b(n, 2);
  Square c(n, 3);
  for (int k = 0; k < n * n; ++k) c(k % n, k / n) = NAN;
  const double one = 1;
  const double zero = 0;
  dgemm_("n", "No transpose", &n, &n, &n, &one, a.data(), &a.leading, b.data(), &b.leading, &zero, c.data(),
         &c.leading);
  dgemm_("N", "N", &n, &n, &n, &one, a.data(), &a.leading, b.data(), &b.leading, &one, c.data(), &c.leading);
  dgemm_("N", "N", &n, &n, &n, &zero, a.data(), &a.leading, b.data(), &b.leading, &one, c.data(), &c.leading);
  expect_of_elements(n, "C = 2 A B", [&](int i, int j) { return near(c(i, j), 2 * product(a, b, i, j)); });
}

void multiply_without_operands(int n) {
  Square before(n, 3);
  Square c = before;
  const double zero = 0;
  for (const double beta : {1.0, 2.0}) {
    dgemm_("N", "N", &n, &n, &n, &zero, nullptr, &n, nullptr, &n, &beta, c.data(), &c.leading);
  }
  expect_of_elements(n, "C is doubled", [&](int i, int j) { return near(c(i, j), 2 * before(i, j)); });
}

void solve(int n) {
  Square a(n, 4);
  Square b(n, 5);
  Square lu = a;
  Square x = b;
  std::vector<int> pivots(n);
  int info = -99;
  dgesv_(&n, &n, lu.data(), &lu.leading, pivots.data(), x.data(), &x.leading, &info);
  expect(info == 0, "dgesv succeeds");
  expect_of_elements(n, "A X = B", [&](int i, int j) { return near(product(a, x, i, j), b(i, j)); });
}

void invert_indefinite(int n) {
  for (const char* const uplo : {"L", "U"}) {
    const auto is_stored = [&](int i, int j) { return *uplo == 'L' ? i >= j : i <= j; };
    Square a(n, 6);
    Square x = a;
    std::vector<int> pivots(n);
    std::vector<double> work(n);
    int info = -99;
    with_workspace([&](double* room, const int* size) {
      expect(*size == -1 || *size >= n, "a query asks for the n elements that SciPy insists on");
      dsytrf_(uplo, &n, x.data(), &x.leading, pivots.data(), room, size, &info);
    });
    dsytri_(uplo, &n, x.data(), &x.leading, pivots.data(), work.data(), &info);
    expect(info == 0, "dsytri succeeds");
    for (int k = 0; k < n * n; ++k) {
      const int i = k % n;
      const int j = k / n;
      if (is_stored(i, j)) continue;
      expect(x(i, j) == a(i, j), "the other triangle stays");
      a(i, j) = a(j, i);
      x(i, j) = x(j, i);
    }
    expect_of_elements(n, "A X = I", [&](int i, int j) { return near(product(a, x, i, j), i == j ? 1 : 0); });
  }
}

void pivot_columns(int n) {
  Square a(n, 7);
  Square r = a;
  std::vector<int> columns(n);
  columns[2] = columns[n - 1] = 1;
  std::vector<double> tau(n);
  int info = -99;
  with_workspace([&](double* work, const int* size) {
    dgeqp3_(&n, &n, r.data(), &r.leading, columns.data(), tau.data(), work, size, &info);
  });
  expect(info == 0 && columns[0] == 3 && columns[1] == n, "the marked columns come first");
  Square q = r;
  with_workspace(
      [&](double* work, const int* size) { dorgqr_(&n, &n, &n, q.data(), &q.leading, tau.data(), work, size, &info); });
  for (int j = 0; j < n; ++j) {
    for (int i = j + 1; i < n; ++i) r(i, j) = 0;
    expect(j < 3 || std::abs(r(j, j)) <= std::abs(r(j - 1, j - 1)), "the free columns are pivoted");
  }
  expect_of_elements(n, "Q R = A P", [&](int i, int j) { return near(product(q, r, i, j), a(i, columns[j] - 1)); });
}

void find_eigenvalues(int n) {
  Square a(n, 8);
  Square copy = a;
  Square v(n, 9);
  std::vector<double> re(n);
  std::vector<double> im(n);
  const int one = 1;
  int info = -99;
  with_workspace([&](double* work, const int* size) {
    dgeev_("N", "V", &n, copy.data(), &copy.leading, re.data(), im.data(), nullptr, &one, v.data(), &v.leading, work,
           size, &info);
  });
  int pairs = 0;
  for (int j = 0; j < n; j += im[j] == 0 ? 1 : 2) {
    expect(im[j] == 0 || (im[j] > 0 && im[j + 1] == -im[j]), "a pair starts with its positive imaginary part");
    pairs += im[j] == 0 ? 0 : 1;
  }
  expect(info == 0 && pairs > 0, "dgeev finds a conjugate pair");
  expect_of_elements(n, "A V = V W", [&](int i, int j) {
    const double other = im[j] == 0 ? 0 : v(i, im[j] > 0 ? j + 1 : j - 1);
    return near(product(a, v, i, j), re[j] * v(i, j) - im[j] * other);
  });
}

void fit_with_singular_matrices(int n) {
  Square a(n, 10);
  for (int i = 0; i < n; ++i) a(i, 0) = 0;
  std::vector<double> x(&a(0, 1), &a(n, 1));
  std::vector<double> values(n);
  std::vector<int> indices(std::size_t{100} * n);
  const int one = 1;
  const double rcond = 1e-200;
  int rank = 0;
  int info = -99;
  const auto fit = [&](double* work, const int* size) {
    dgelsd_(&n, &n, &one, a.data(), &a.leading, x.data(), &n, values.data(), &rcond, &rank, work, size, indices.data(),
            &info);
  };
  with_workspace(fit);
  expect(info == 0 && rank == n - 1 && near(x[0], 0), "a column of zeros lowers the rank, and gets no weight");

  // Here the rank is a matter of rounding: it would be 1 if the roots were exact.
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) a(i, j) = 2 * std::sqrt((i + 1) * (j + 1)) / (n + 1);
  }
  with_workspace(fit);
  expect(info == 0 && near(values[0], n), "dgelsd takes a matrix of rank 1");
}

int eigenvalues_of_nan(int n) {
  std::vector<double> a(static_cast<std::size_t>(n) * n, NAN);
  std::vector<double> values(n);
  int info = -99;
  with_workspace(
      [&](double* work, const int* size) { dsyev_("N", "L", &n, a.data(), &n, values.data(), work, size, &info); });
  expect(info > 0 || !std::isfinite(values[0]), "a NaN is not hidden");
  return info;
}
