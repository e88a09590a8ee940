#include <gabbro/batched_band.h>

#include <algorithm>
#include <limits>

#include "api/batch_operands.hpp"
#include "batched/band/band.hpp"

namespace gabbro::impl {
namespace {

const gabbro_batch_view* storage_of(const gabbro_band_view* band) { return band != nullptr ? &band->storage : nullptr; }

// Checks one of a band's sizes, and returns whether each problem has its own.
bool check_size(BatchedCall& call, Index count, Index size, const gabbro_address& each, const char* name,
                const char* member, const char* table) {
  require(size >= 0 && size <= std::numeric_limits<i32>::max(), name, '.', member, " is ", size,
          ", but must be at least 0 and below 2^31");
  if (each.handle == nullptr) return false;
  call.values<const i32>({GABBRO_INT32, each, count, 1}, table);
  return true;
}

template <class T>
BandView<T> band_operand(BatchedCall& call, const gabbro_band_view& view, const char* name, bool square) {
  const BatchView<T> storage = call.batch<T>(&view.storage, name);
  const Index count = storage.count();
  const bool lower_varies = check_size(call, count, view.lower, view.each_lower, name, "lower", "each_lower");
  const bool upper_varies = check_size(call, count, view.upper, view.each_upper, name, "upper", "each_upper");
  const bool rows_vary = check_size(call, count, view.rows, view.each_rows, name, "rows", "each_rows");
  require(view.rectangular == 1 || (view.rectangular == 0 && view.rows == 0 && !rows_vary), name,
          ".rectangular must be 1, or else 0 with neither rows nor each_rows");
  require(!square || view.rectangular == 0, name, " has rows of its own, but a solve needs square matrices");

  const BandView<T> band(view);
  const Index needed = 2 * view.lower + view.upper + 1;
  const bool device_judges = lower_varies || upper_varies || rows_vary || storage.sizes_vary();
  require(device_judges || count == 0 || std::min(band.rows(), band.cols()) == 0 || storage.rows() >= needed, name,
          " has ", storage.rows(), " rows of storage, but must have at least 2 lower + upper + 1 = ", needed);
  return band;
}

// The order of a batch's systems.
struct Order {
  Index size;
  bool varies;

  [[nodiscard]] Index less(Index fewer) const { return std::max<Index>(size - fewer, 0); }
};

Order order_of(const Extent& of_a, const Extent& of_b) {
  check_agree({of_a, of_b});
  return {of_a.size, of_a.varies || of_b.varies};
}

// Without pivoting they may be null, or have no room at all.
template <class I>
BatchView<I> pivots_operand(BatchedCall& call, const gabbro_batch_view* pivots, Order order) {
  if (call.pivoting() == Pivoting::none && (pivots == nullptr || pivots->rows == 0)) return {};
  return call.column<I>(pivots, "pivots", order.size, order.varies);
}

template <class T>
batched::Tridiagonal<T> diagonals(BatchedCall& call, const gabbro_batch_view* dl, const gabbro_batch_view* d,
                                  const gabbro_batch_view* du, Order order) {
  return {call.column<T>(dl, "dl", order.less(1), order.varies), call.column<T>(d, "d", order.size, order.varies),
          call.column<T>(du, "du", order.less(1), order.varies)};
}

Extent length_of(const gabbro_batch_view& d) { return {"d", "rows", d.rows, d.each_rows.handle != nullptr}; }

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_batched_gbtrf(gabbro_queue* queue, const gabbro_band_view* a, const gabbro_batch_view* pivots,
                                   gabbro_vector_view info, const gabbro_batched_options* options) {
  const auto body = [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto band = band_operand<T>(call, *a, "a", false);
    const bool varies = band.storage().cols_vary() || a->each_rows.handle != nullptr;
    const auto swaps = pivots_operand<i32>(call, pivots, {std::min(band.rows(), band.cols()), varies});
    batched::gbtrf<T>(on, call.problems(info), call.pivoting(), band, swaps);
  };
  return batched_routine("batched_gbtrf", queue, storage_of(a), "a", options, body);
}

gabbro_status gabbro_batched_gbtrs(gabbro_queue* queue, gabbro_op op, const gabbro_band_view* lu,
                                   const gabbro_batch_view* pivots, const gabbro_batch_view* b, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  const auto body = [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto band = band_operand<const T>(call, *lu, "lu", true);
    const auto sides = call.batch<T>(b, "b");
    const Order order = order_of(cols_of(band.storage(), "lu"), rows_of(sides, "b"));
    const auto swaps = pivots_operand<const i32>(call, pivots, order);
    batched::gbtrs<T>(on, call.problems(info), call.pivoting(), op_operand(op, "op"), band, swaps, sides);
  };
  return batched_routine("batched_gbtrs", queue, storage_of(lu), "lu", options, body);
}

gabbro_status gabbro_batched_gbsv(gabbro_queue* queue, const gabbro_band_view* a, const gabbro_batch_view* pivots,
                                  const gabbro_batch_view* b, gabbro_vector_view info,
                                  const gabbro_batched_options* options) {
  const auto body = [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto band = band_operand<T>(call, *a, "a", true);
    const auto sides = call.batch<T>(b, "b");
    const auto swaps = pivots_operand<i32>(call, pivots, order_of(cols_of(band.storage(), "a"), rows_of(sides, "b")));
    batched::gbsv<T>(on, call.problems(info), call.pivoting(), band, swaps, sides);
  };
  return batched_routine("batched_gbsv", queue, storage_of(a), "a", options, body);
}

gabbro_status gabbro_batched_gttrf(gabbro_queue* queue, const gabbro_batch_view* dl, const gabbro_batch_view* d,
                                   const gabbro_batch_view* du, const gabbro_batch_view* du2,
                                   const gabbro_batch_view* pivots, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  return batched_routine("batched_gttrf", queue, d, "d", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const Order order{d->rows, length_of(*d).varies};
    const auto a = diagonals<T>(call, dl, d, du, order);
    const auto third = call.column<T>(du2, "du2", order.less(2), order.varies);
    const auto swaps = pivots_operand<i32>(call, pivots, order);
    batched::gttrf<T>(on, call.problems(info), call.pivoting(), a, third, swaps);
  });
}

gabbro_status gabbro_batched_gttrs(gabbro_queue* queue, gabbro_op op, const gabbro_batch_view* dl,
                                   const gabbro_batch_view* d, const gabbro_batch_view* du,
                                   const gabbro_batch_view* du2, const gabbro_batch_view* pivots,
                                   const gabbro_batch_view* b, gabbro_vector_view info,
                                   const gabbro_batched_options* options) {
  return batched_routine("batched_gttrs", queue, d, "d", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto sides = call.batch<T>(b, "b");
    const Order order = order_of(length_of(*d), rows_of(sides, "b"));
    const auto lu = diagonals<const T>(call, dl, d, du, order);
    const auto third = call.column<const T>(du2, "du2", order.less(2), order.varies);
    const auto swaps = pivots_operand<const i32>(call, pivots, order);
    batched::gttrs<T>(on, call.problems(info), call.pivoting(), op_operand(op, "op"), lu, third, swaps, sides);
  });
}

gabbro_status gabbro_batched_gtsv(gabbro_queue* queue, const gabbro_batch_view* dl, const gabbro_batch_view* d,
                                  const gabbro_batch_view* du, const gabbro_batch_view* b, gabbro_vector_view info,
                                  const gabbro_batched_options* options) {
  return batched_routine("batched_gtsv", queue, d, "d", options, [&]<class T>(Queue& on, BatchedCall& call, T) {
    const auto sides = call.batch<T>(b, "b");
    const auto a = diagonals<T>(call, dl, d, du, order_of(length_of(*d), rows_of(sides, "b")));
    batched::gtsv<T>(on, call.problems(info), call.pivoting(), a, sides);
  });
}
