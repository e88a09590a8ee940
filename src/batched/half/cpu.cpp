// The CPU's product of small 16-bit matrices. A thread takes a tile of C at a time, and widens the factors' tiles into
// its own cache, in loops that are long enough to vectorise however small the matrices are.
#include <algorithm>
#include <array>

#include "batched/half/multiply.hpp"
#include "batched/teams.hpp"
#include "blas/region.hpp"
#include "core/half/convert.hpp"

// GCC would otherwise unroll a loop over one vector's lanes, and then vectorise the loop around it.
#if defined(__GNUC__) && !defined(__clang__)
#define GABBRO_ACROSS_LANES _Pragma("GCC unroll 1")
#else
#define GABBRO_ACROSS_LANES
#endif

namespace gabbro::impl::half {
namespace {

struct Shared {
#include "batched/batch.cl"
#include "batched/half/product.cl"
};

constexpr i32 side = 64;
constexpr i32 height = 8;  // Of a block in registers, which is square.
constexpr i32 width = height;

template <class T>
using Square = std::array<T, std::size_t{side} * side>;

i32 padded(i32 size) { return (size + height - 1) / height * height; }

// Part of a matrix. Its copy is by columns, with zeros up to a multiple of a block's side.
template <class T>
struct Part {
  T* first;
  i64 down;
  i64 across;
  i32 rows;
  i32 cols;

  void gather(std::remove_const_t<T>* to) const {
    const i64 pitch = padded(rows);
    if (pitch != rows) std::fill_n(to, pitch * cols, 0);
    each([&](i64 at, i64 k) { to[k] = first[at]; });
  }

  void scatter(const T* from) const {
    each([&](i64 at, i64 k) { first[at] = from[k]; });
  }

  void widen(i32 bfloat, float* to) const {
    Square<u16> bits;
    gather(bits.data());
    for (i32 k = 0; k < padded(rows) * cols; ++k) to[k] = Shared::widened(bits[k], bfloat);
  }

  template <class Body>
  void each(const Body& body) const {
    const i64 pitch = padded(rows);
    for (i64 j = 0; j < cols; ++j) {
      i64 i = 0;
      for (; down == 1 && i + height <= rows; i += height) {
        GABBRO_INDEPENDENT_ITERATIONS
        for (i64 k = i; k < i + height; ++k) body(j * across + k, j * pitch + k);
      }
      for (; i < rows; ++i) body(j * across + i * down, j * pitch + i);
    }
  }
};

// C += A B, for copies of parts. B and C have room for the columns that fill the last block.
void add_product(i32 rows, i32 cols, i32 terms, const float* a, const float* b, float* c) {
  const i64 pitch = padded(rows);
  const i64 b_pitch = padded(terms);
  for (i64 left = 0; left < cols; left += width) {
    for (i64 top = 0; top < rows; top += height) {
      std::array<std::array<float, height>, width> sums{};
      for (i64 term = 0; term < terms; ++term) {
        for (i64 j = 0; j < width; ++j) {
          const float factor = b[(left + j) * b_pitch + term];
          GABBRO_ACROSS_LANES
          for (i64 i = 0; i < height; ++i) sums[j][i] += a[term * pitch + top + i] * factor;
        }
      }
      for (i64 j = 0; j < width; ++j) {
        for (i64 i = 0; i < height; ++i) c[(left + j) * pitch + top + i] += sums[j][i];
      }
    }
  }
}

struct Operand {
  Operand(const gabbro_batch_view& view, i64 problem)
      : at(Shared::locate(problem, shape_of(view), table_of(view).raw(), Pointer<const i32>(view.each_rows).raw(),
                          Pointer<const i32>(view.each_cols).raw(), Pointer<const i32>(view.each_leading).raw())),
        batch(view) {}

  template <class T>
  [[nodiscard]] Part<T> part(i64 top, i64 left, i32 rows, i32 cols) const {
    const bool by_pointer = batch.pointers.handle != nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table holds addresses
    T* const first = by_pointer ? reinterpret_cast<T*>(at.start) : Pointer<T>(batch.data).raw() + at.start;
    return {first + (top * at.row_stride + left * at.col_stride), at.row_stride, at.col_stride, rows, cols};
  }

  Shared::Located at;
  const gabbro_batch_view& batch;
};

i32 within_tile(i64 left_over) { return static_cast<i32>(std::min<i64>(left_over, side)); }

// One of a problem's `shares` shares of its tiles.
void multiply_share(const Product& p, float alpha, float beta, i64 problem, i64 share, i64 shares) {
  const Operand a(p.a.c_view(), problem);
  const Operand b(p.b.c_view(), problem);
  const Operand c(p.c.c_view(), problem);
  Shared::ProductSizes sizes{};
  Shared::fit_product(a.at, b.at, c.at, &sizes);
  if (p.problems.info && share == 0) p.problems.info.raw()[problem] = sizes.fault;
  const i32 bfloat = bfloat_flag(a.batch.type);
  const bool wide = c.batch.type == GABBRO_FLOAT;
  const i64 terms = alpha == 0 ? 0 : sizes.terms;
  const i64 down = divide_up(sizes.rows, side);
  for (i64 tile = share; tile < down * divide_up(sizes.cols, side); tile += shares) {
    const i64 top = tile % down * side;
    const i64 left = tile / down * side;
    const i32 rows = within_tile(sizes.rows - top);
    const i32 cols = within_tile(sizes.cols - left);
    const i32 size = padded(rows) * cols;
    alignas(64) Square<float> of_a;
    alignas(64) Square<float> of_b;
    alignas(64) Square<float> sums;
    std::fill_n(sums.data(), padded(rows) * padded(cols), 0.0F);
    for (i64 first = 0; first < terms; first += side) {
      const i32 depth = within_tile(terms - first);
      a.part<const u16>(top, first, rows, depth).widen(bfloat, of_a.data());
      b.part<const u16>(first, left, depth, cols).widen(bfloat, of_b.data());
      std::fill_n(of_b.data() + i64{padded(depth)} * cols, padded(depth) * (padded(cols) - cols), 0.0F);
      add_product(rows, cols, depth, of_a.data(), of_b.data(), sums.data());
    }

    Square<float>& old = of_a;
    if (beta == 0) {
      std::fill_n(old.data(), size, 0.0F);
    } else if (wide) {
      c.part<float>(top, left, rows, cols).gather(old.data());
    } else {
      c.part<const u16>(top, left, rows, cols).widen(bfloat, old.data());
    }
    const float of_sums = terms > 0 ? alpha : 0;
    for (i32 k = 0; k < size; ++k) sums[k] = of_sums * sums[k] + beta * old[k];
    if (wide) {
      c.part<float>(top, left, rows, cols).scatter(sums.data());
    } else {
      Square<u16> bits;
      for (i32 k = 0; k < size; ++k) bits[k] = Shared::nearest(sums[k], bfloat);
      c.part<u16>(top, left, rows, cols).scatter(bits.data());
    }
  }
}

}  // namespace

void multiply_on_cpu(Queue& queue, const Product& p) {
  const Index count = p.problems.count;
  const Index groups = cpu_groups_for(queue, batched::work_of(count, p.c.rows(), p.c.cols(), p.a.cols()));
  const Index shares = divide_up(groups, count);
  launch_on_cpu(queue, groups, [&](HostGroup group) {
    const float alpha = p.alpha.on_device ? *p.alpha.on_device.raw() : p.alpha.value;
    const float beta = p.beta.on_device ? *p.beta.on_device.raw() : p.beta.value;
    const i64 end = share_begin(count * shares, group.id + 1, group.count);
    for (i64 item = share_begin(count * shares, group.id, group.count); item < end; ++item) {
      if (!Shared::is_active(p.problems.active.raw(), item / shares)) continue;
      multiply_share(p, alpha, beta, item / shares, item % shares, shares);
    }
  });
}

}  // namespace gabbro::impl::half
