#include "sparse/product_cpu.hpp"

#include <algorithm>
#include <array>

#include "core/scalar.hpp"
#include "runtime/launch.hpp"
#include "sparse/sliced_layout.h"
#include "sparse/tuned_product.hpp"

namespace gabbro::impl {
namespace {

template <class T>
using Lanes = std::array<T, SLICE_ROWS>;

// x along a diagonal that some of the slice's rows lack, and zero for those.
template <class T>
Lanes<T> gather_diagonal(const SlicedArguments<T>& a, Index slot, Index first_row) {
  Lanes<T> gathered;
  for (int lane = 0; lane < SLICE_ROWS; ++lane) {
    const bool present = ((static_cast<u32>(a.pattern[2 * slot + 1]) >> lane) & 1U) != 0;
    gathered[lane] = present ? a.product.x[first_row + lane + a.pattern[2 * slot]] : T{};
  }
  return gathered;
}

template <class T>
Lanes<T> diagonal_sums(const SlicedArguments<T>& a, Index slice) {
  const Index first_row = slice * SLICE_ROWS;
  Lanes<T> sums{};
  for (Index slot = a.slot_starts[slice]; slot < a.slot_starts[slice + 1]; ++slot) {
    const auto add = [&, values = a.values + slot * SLICE_ROWS](const T* x) {
      for (int lane = 0; lane < SLICE_ROWS; ++lane) {
        sums[lane] = ProductSteps<T>::add_term(sums[lane], values[lane], x[lane], a.product.conjugated);
      }
    };
    if (static_cast<u32>(a.pattern[2 * slot + 1]) == ~0U) {
      add(a.product.x + (first_row + a.pattern[2 * slot]));
    } else {
      add(gather_diagonal(a, slot, first_row).data());
    }
  }
  return sums;
}

// Packing scattered elements of x into vectors costs more than it saves, so a few rows' sums stay in scalar registers.
template <int Encoding, class T>
Lanes<T> scattered_sums(const SlicedArguments<T>& a, Index slice) {
  constexpr int rows_at_once = 8;
  const Index end = Index{a.slot_starts[slice + 1]} * SLICE_ROWS;
  Lanes<T> all;
  for (int first = 0; first < SLICE_ROWS; first += rows_at_once) {
    const Index first_row = slice * SLICE_ROWS + first;
    std::array<T, rows_at_once> sums{};
    for (Index at = Index{a.slot_starts[slice]} * SLICE_ROWS + first; at < end; at += SLICE_ROWS) {
      for (int k = 0; k < rows_at_once; ++k) {
        constexpr bool deltas = Encoding == BY_DELTAS;
        const i32 code = deltas ? reinterpret_cast<const i16*>(a.pattern)[at + k] : a.pattern[at + k];
        if (code == (deltas ? i32{NO_DELTA} : i32{NO_COLUMN})) continue;
        sums[k] = ProductSteps<T>::add_term(sums[k], a.values[at + k],
                                            a.product.x[deltas ? first_row + k + code : code], a.product.conjugated);
      }
    }
    for (int k = 0; k < rows_at_once; ++k) all[first + k] = sums[k];
  }
  return all;
}

// Deals the slices by their slots, which is what they cost.
template <class T>
Index first_slice_of_group(const SlicedArguments<T>& a, Index slices, Index group, Index groups) {
  if (group == groups) return slices;
  return std::lower_bound(a.slot_starts, a.slot_starts + slices, share_begin(a.slot_starts[slices], group, groups)) -
         a.slot_starts;
}

// A slice at a time. Bound by reading the values, or by gathering x.
template <int Encoding, class T>
void multiply_slices(const SlicedArguments<T> a, Index slices, HostGroup group) {
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  const T alpha = ProductSteps<T>::coefficient(product.alpha, product.alpha_on_device);
  const T beta = ProductSteps<T>::coefficient(product.beta, product.beta_on_device);
  LaneSum<T> cross{};
  LaneSum<T> squares{};
  const Index end = first_slice_of_group(a, slices, group.id + 1, group.count);
  for (Index slice = first_slice_of_group(a, slices, group.id, group.count); slice < end; ++slice) {
    const Lanes<T> sums = Encoding == BY_DIAGONALS ? diagonal_sums(a, slice) : scattered_sums<Encoding>(a, slice);
    const Index first_row = slice * SLICE_ROWS;
    const Index count = std::min<Index>(SLICE_ROWS, a.rows - first_row);
    T* const y = product.y + first_row;
    for (Index lane = 0; lane < count; ++lane) y[lane] = ProductSteps<T>::row_result(alpha, sums[lane], beta, y + lane);
    if (product.w == nullptr) continue;
    for (Index lane = 0; lane < count; ++lane) {
      cross.lanes[lane] += conj_mul(product.w[first_row + lane], y[lane]);
      squares.lanes[lane] += make<T>(abs_squared(y[lane]));
    }
  }
  if (product.w == nullptr) return;
  product.w_dot_y[group.id] = cross.total();
  product.y_dot_y[group.id] = squares.total();
}

// Two running sums hide half of the additions' latency.
template <class T, class I>
T sum_of_entries(const TiledArguments<T, I>& a, Index begin, Index end) {
  const auto add = [&](T sum, Index k) {
    return ProductSteps<T>::add_term(sum, a.values[k], a.product.x[a.columns[k]], a.product.conjugated);
  };
  T even{};
  T odd{};
  Index k = begin;
  for (; k + 1 < end; k += 2) {
    even = add(even, k);
    odd = add(odd, k + 1);
  }
  return (k < end ? add(even, k) : even) + odd;
}

template <class T, class I>
void multiply_tiles(const TiledArguments<T, I> a, HostGroup group) {
  const RawProduct<T>& product = a.product;
  if (product.stop != nullptr && *product.stop != 0) return;
  const T alpha = ProductSteps<T>::coefficient(product.alpha, product.alpha_on_device);
  const T beta = ProductSteps<T>::coefficient(product.beta, product.beta_on_device);
  const Index end = share_begin(a.tiles, group.id + 1, group.count);
  for (Index tile = share_begin(a.tiles, group.id, group.count); tile < end; ++tile) {
    const Index open_row = a.tile_rows[tile + 1];
    Index entry = tile * a.tile_items - a.tile_rows[tile];
    for (Index row = a.tile_rows[tile]; row < open_row; ++row) {
      product.y[row] =
          ProductSteps<T>::row_result(alpha, sum_of_entries(a, entry, a.offsets[row + 1]), beta, product.y + row);
      entry = a.offsets[row + 1];
    }
    a.carries[tile] = sum_of_entries(a, entry, std::min((tile + 1) * a.tile_items - open_row, a.nnz));
  }
}

}  // namespace

template <class T>
Index multiply_sliced_on_cpu(Queue& queue, int encoding, std::span<const SlicedArguments<T>> products) {
  const Index slices = (Index{products.front().rows} + SLICE_ROWS - 1) / SLICE_ROWS;
  const Index work = (products.front().slot_starts[slices] + slices) * SLICE_ROWS;
  // With several products, a group's share of the matrix must stay in the cache from one to the next.
  constexpr Index cached_bytes = Index{1} << 17;
  const Index least_groups = products.size() > 1 ? std::min(max_groups, work * Index{sizeof(T)} / cached_bytes) : 1;
  const Index groups = std::max(least_groups, cpu_groups_for(queue, work * std::ssize(products)));
  launch_on_cpu(queue, groups, [&](HostGroup group) {
    for (const SlicedArguments<T>& arguments : products) {
      if (encoding == BY_DIAGONALS) {
        multiply_slices<BY_DIAGONALS>(arguments, slices, group);
      } else if (encoding == BY_DELTAS) {
        multiply_slices<BY_DELTAS>(arguments, slices, group);
      } else {
        multiply_slices<BY_COLUMNS>(arguments, slices, group);
      }
    }
  });
  return groups;
}

template <class T, class I>
void multiply_tiled_on_cpu(Queue& queue, const TiledArguments<T, I>& arguments) {
  launch_on_cpu(queue, cpu_groups_for(queue, arguments.rows + arguments.nnz),
                [&](HostGroup group) { multiply_tiles(arguments, group); });
}

#define INSTANTIATE(T)                                                                     \
  template Index multiply_sliced_on_cpu(Queue&, int, std::span<const SlicedArguments<T>>); \
  template void multiply_tiled_on_cpu(Queue&, const TiledArguments<T, i32>&);              \
  template void multiply_tiled_on_cpu(Queue&, const TiledArguments<T, i64>&);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)

}  // namespace gabbro::impl
