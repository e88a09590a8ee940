#include "lapack/host.hpp"

#include <pthread.h>

#include <algorithm>
#include <cstring>

#include "lapack/settings.hpp"

namespace gabbro::lapack {
namespace {

// The runs of columns that one thread copies. Short runs in turn share a triangle evenly.
struct Share {
  Matrix from, to;
  Part part;
  Index number, count;

  void copy_column(Index j) const {
    Index first = 0;
    Index end = to.rows;
    if (part == Part::lower || part == Part::strictly_lower) first = j + (part == Part::lower ? 0 : 1);
    if (part == Part::upper || part == Part::strictly_upper) end = std::min(end, j + (part == Part::upper ? 1 : 0));
    if (first >= end) return;
    const auto bytes = static_cast<std::size_t>((end - first) * bytes_of(to.type));
    std::memcpy(element(to, first, j), element(from, first, j), bytes);
  }

  static void* run(void* data) {
    const auto& share = *static_cast<const Share*>(data);
    const Index run = std::max<Index>(1, share.to.cols / (8 * share.count));
    for (Index start = share.number * run; start < share.to.cols; start += share.count * run) {
      for (Index j = start; j < std::min(start + run, share.to.cols); ++j) share.copy_column(j);
    }
    return nullptr;
  }
};

template <class Real>
double load(const void* number, Index part) {
  Real value = 0;
  std::memcpy(&value, static_cast<const char*>(number) + part * Index{sizeof value}, sizeof value);
  return value;
}

template <class Real>
void store(void* number, double value, bool complex) {
  const std::array<Real, 2> parts{static_cast<Real>(value), 0};
  std::memcpy(number, parts.data(), sizeof(Real) * (complex ? 2 : 1));
}

}  // namespace

Matrix host_matrix(gabbro_type type, const void* data, Index rows, Index cols, Index leading) {
  return {type, {nullptr, const_cast<void*>(data), 0}, rows, cols, 1, std::max<Index>(leading, 1)};
}

Matrix host_column(gabbro_type type, const void* data, Index size) { return host_matrix(type, data, size, 1, size); }

gabbro_scalar_view host_scalar(gabbro_type type, const void* data) {
  return {type, {nullptr, const_cast<void*>(data), 0}};
}

Matrix block(Matrix a, Index row, Index col, Index rows, Index cols) {
  if (rows > 0 && cols > 0) a.data.offset += (row * a.row_stride + col * a.col_stride) * bytes_of(a.type);
  a.rows = rows;
  a.cols = cols;
  return a;
}

Matrix top_rows(const Matrix& a, Index rows) { return block(a, 0, 0, rows, a.cols); }

Matrix left_columns(const Matrix& a, Index cols) { return block(a, 0, 0, a.rows, cols); }

Matrix diagonal_of(const Matrix& a) {
  return {a.type, a.data, std::min(a.rows, a.cols), 1, a.row_stride + a.col_stride, 1};
}

gabbro_vector_view elements_of(const Matrix& a) { return {a.type, a.data, a.rows * a.cols, a.row_stride}; }

char* element(const Matrix& a, Index row, Index col) {
  return static_cast<char*>(a.data.handle) + a.data.offset +
         (row * a.row_stride + col * a.col_stride) * bytes_of(a.type);
}

double read(gabbro_type type, const void* number, Index part) {
  if (part == 1 && !is_complex(type)) return 0;
  if (type == GABBRO_INT32) return load<Int>(number, 0);
  return is_single(type) ? load<float>(number, part) : load<double>(number, part);
}

void write(gabbro_type type, void* number, double value) {
  if (type == GABBRO_INT32) return store<Int>(number, value, false);
  (is_single(type) ? store<float> : store<double>)(number, value, is_complex(type));
}

bool equals(gabbro_type type, const void* number, double value) {
  return read(type, number) == value && read(type, number, 1) == 0;
}

Int first_zero(const Matrix& column) {
  for (Index i = 0; i < column.rows; ++i) {
    if (equals(column.type, element(column, i), 0)) return static_cast<Int>(i + 1);
  }
  return 0;
}

void fill(const Matrix& a, double value) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) write(a.type, element(a, i, j), value);
  }
}

// One thread copies more slowly than the bus does.
void copy(const Matrix& from, const Matrix& to, Part part) noexcept {
  constexpr Index most_threads = 8;
  constexpr Index bytes_for_a_thread = Index{2} << 20;
  const Index wanted = std::min({to.rows * to.cols * bytes_of(to.type) / bytes_for_a_thread, to.cols, most_threads});
  const Index count = wanted > 1 ? std::min<Index>(wanted, host_threads()) : 1;
  struct Helper {
    Share share;
    pthread_t thread;
    bool started;
  };
  std::array<Helper, most_threads> helpers;
  for (Index k = count - 1; k >= 0; --k) {
    auto& [share, thread, started] = helpers[k];
    share = {from, to, part, k, count};
    started = k > 0 && pthread_create(&thread, nullptr, Share::run, &share) == 0;
    if (!started) Share::run(&share);
  }
  for (Index k = 1; k < count; ++k) {
    if (helpers[k].started) pthread_join(helpers[k].thread, nullptr);
  }
}

}  // namespace gabbro::lapack
