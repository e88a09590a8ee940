#include <gabbro/dense_band.h>

#include <limits>

#include "api/batch_operands.hpp"
#include "api/factor_call.hpp"
#include "dense/band/band.hpp"

namespace gabbro::impl {
namespace {

template <class T>
BandMatrixView<T> band_operand(FactorCall& call, const gabbro_band_matrix_view& band, const char* name) {
  for (const auto& [size, member] : {std::pair{band.rows, ".rows"}, {band.lower, ".lower"}, {band.upper, ".upper"}}) {
    require(size >= 0 && size < std::numeric_limits<i32>::max(), name, member, " is ", size,
            ", but must be at least 0 and below 2^31 - 1");
  }
  const Index height = 2 * band.lower + band.upper + 1;
  require(band.storage.rows >= height, name, ".storage has ", band.storage.rows,
          " rows, but needs 2 lower + upper + 1 = ", height);
  gabbro_matrix_view used = band.storage;
  used.rows = height;
  return BandMatrixView<T>(call.matrix<T>(used, name), band.lower, band.upper).with_rows(band.rows);
}

template <class T>
BandMatrixView<const T> square_factors(FactorCall& call, const gabbro_band_matrix_view& lu) {
  FactorCall::check_square(lu.rows, lu.storage.cols, "lu");
  return band_operand<const T>(call, lu, "lu");
}

}  // namespace
}  // namespace gabbro::impl

using namespace gabbro::impl;

gabbro_status gabbro_pack_band(gabbro_queue* queue, gabbro_matrix_view a, gabbro_band_matrix_view band) {
  return factor_routine("pack_band", queue, a, "a", [&]<class T>(FactorCall& call, T) {
    const auto from = call.matrix<const T>(a, "a");
    const auto to = band_operand<T>(call, band, "band");
    require(to.rows() == a.rows && to.cols() == a.cols, "band is ", to.rows(), " x ", to.cols(), ", but a is ", a.rows,
            " x ", a.cols);
    dense::pack_band(call.queue(), from, to);
  });
}

gabbro_status gabbro_gbtrf(gabbro_queue* queue, gabbro_band_matrix_view a, gabbro_vector_view pivots,
                           gabbro_scalar_view info) {
  return factor_routine("gbtrf", queue, a.storage, "a", [&]<class T>(FactorCall& call, T) {
    const auto band = band_operand<T>(call, a, "a");
    const auto swaps = call.array<i32>(pivots, "pivots", std::min(band.rows(), band.cols()));
    dense::gbtrf(call.queue(), band, swaps, call.info(info));
  });
}

gabbro_status gabbro_gbtrs(gabbro_queue* queue, gabbro_op op, gabbro_band_matrix_view lu, gabbro_vector_view pivots,
                           gabbro_matrix_view b) {
  return factor_routine("gbtrs", queue, lu.storage, "lu", [&]<class T>(FactorCall& call, T) {
    const gabbro::Op how = op_operand(op, "op");
    const auto factors = square_factors<T>(call, lu);
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    dense::gbtrs(call.queue(), how, factors, swaps, call.sides<T>(b, "b", lu.rows));
  });
}

gabbro_status gabbro_gbtrf_log_determinant(gabbro_queue* queue, gabbro_band_matrix_view lu, gabbro_vector_view pivots,
                                           gabbro_scalar_view sign, gabbro_scalar_view logarithm) {
  return factor_routine("gbtrf_log_determinant", queue, lu.storage, "lu", [&]<class T>(FactorCall& call, T) {
    const auto factors = square_factors<T>(call, lu);
    const auto swaps = call.array<const i32>(pivots, "pivots", lu.rows);
    dense::gbtrf_log_determinant(call.queue(), factors, swaps, call.determinant<T>(sign, logarithm));
  });
}
