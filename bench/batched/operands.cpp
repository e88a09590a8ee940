#include "batched/operands.hpp"

#include <gabbro/batched.h>

#include <algorithm>
#include <gabbro/blas.hpp>
#include <set>
#include <sstream>
#include <stdexcept>

namespace gabbro::bench {
namespace {

using Slot = BatchStorage::Slot;

constexpr Index distinct_matrices = 509;
constexpr Index first_of_b = 700'001;  // In the pool, where A starts at 0.
constexpr std::int32_t spoiled = -99;  // As any floating-point type, a NaN.

// Varying orders repeat after `order` problems.
Index tile_count(const Workload& work) {
  const Index period = work.varying ? work.order : 1;
  return std::min(work.count, (distinct_matrices + period - 1) / period * period);
}

// The first, the last, and some between that have no common factor with a kernel's groups.
std::set<Index> sample_of(const Workload& work) {
  const Index between = std::clamp<Index>(256 / work.order, 1, 30);
  std::set<Index> sample{0, work.count - 1};
  for (Index k = 1; k <= between; ++k) sample.insert((work.count * k / (between + 1) + k) % work.count);
  if (work.varying) {
    // Every range of orders, the largest too.
    for (Index k = 0; k < std::min(work.count, work.order); ++k) {
      const Index n = work.order_of(k);
      if (n == work.order || n % (work.order / 8 + 1) == 0) sample.insert(k);
    }
  }
  return sample;
}

}  // namespace

Operands::Operands(BatchStorage& storage, const Workload& work)
    : storage_(storage),
      queue_(storage.queue()),
      work_(work),
      pool_(storage.pool(work)),
      tile_count_(tile_count(work)) {
  lay_out();
  make_input();
}

void Operands::lay_out() {
  if (work_.varying) {
    std::vector<std::int32_t> orders(work_.count);
    offsets_.assign(work_.count + 1, 0);
    for (Index k = 0; k < work_.count; ++k) {
      orders[k] = static_cast<std::int32_t>(work_.order_of(k));
      offsets_[k + 1] = offsets_[k] + Index{orders[k]} * orders[k];
    }
    device_orders_ = storage_.upload(Slot::orders, orders).data().address();
    device_offsets_ = storage_.upload(Slot::offsets, offsets_).data().address();
  }
  const Index matrix_bytes = start_of(work_.count) * work_.element_bytes();
  const Index vector_bytes = work_.count * work_.order * work_.element_bytes();
  const Index b_bytes = work_.has_square_b() ? matrix_bytes : work_.solves() * vector_bytes;
  const Index tau_bytes = work_.routine == Routine::geqrf ? vector_bytes : 0;
  arrays_ = {.a = storage_.take(Slot::a, matrix_bytes),
             .b = storage_.take(Slot::b, b_bytes),
             .result = storage_.take(Slot::result, work_.routine == Routine::gemm ? matrix_bytes : tau_bytes),
             .pivots = storage_.take(Slot::pivots, work_.has_pivots() ? work_.count * work_.order * 4 : 0),
             .info = storage_.take(Slot::info, work_.count * 4)};
  saved_a_ = storage_.take(Slot::saved_a, matrix_bytes);
  saved_b_ = storage_.take(Slot::saved_b, b_bytes);
}

void Operands::make_input() {
  const Words tile = elements(saved_a_, 0, start_of(tile_count_));
  pool_.fill(0, tile);
  if (work_.has_heavy_diagonal()) {
    // Matrices of one order take their diagonals in one copy.
    const Index together = work_.varying ? 1 : tile_count_;
    for (Index first = 0; first < tile_count_; first += together) {
      const Index n = work_.order_of(first);
      Numbers diagonals;
      for (Index k = first; k < first + together; ++k) {
        for (Index i = 0; i < n; ++i) diagonals.emplace_back(heavy(pool_[start_of(k) + i * (n + 1)], n));
      }
      std::vector<std::int32_t> host = pack(work_, diagonals);
      const gabbro_address device = elements(tile, start_of(first), 1).data().address();
      detail::check(gabbro_copy_matrix(queue_.handle(),
                                       {work_.tag(), Pointer(host.data()).address(), n, together, 1, n},
                                       {work_.tag(), device, n, together, n + 1, n * n}));
    }
  }
  repeat(queue_, saved_a_, tile.size());
  copy(queue_, saved_a_, arrays_.a);
  if (saved_b_.size() > 0) {
    pool_.fill(first_of_b, saved_b_);
    copy(queue_, saved_b_, arrays_.b);
  }
  if (work_.routine == Routine::getrs) factor();
}

double Operands::heavy(std::complex<double> diagonal, Index n) const {
  const double sum = diagonal.real() + static_cast<double>(n);
  return work_.single() ? double{static_cast<float>(sum)} : sum;
}

Index Operands::start_of(Index problem) const {
  return work_.varying ? offsets_[problem] : problem * work_.order * work_.order;
}

Words Operands::elements(Words array, Index first, Index count) const {
  const Index words = work_.element_bytes() / 4;
  return array.slice(first * words, count * words);
}

gabbro_batch_view Operands::matrices(Words array) const {
  gabbro_batch_view view = vectors(array, work_.tag());
  view.cols = work_.order;
  view.stride = work_.varying ? 0 : work_.order * work_.order;
  if (work_.varying) {
    view.col_stride = 0;
    view.offsets = device_offsets_;
    view.each_rows = view.each_cols = view.each_leading = device_orders_;
  }
  return view;
}

gabbro_batch_view Operands::vectors(Words array, gabbro_type type) const {
  gabbro_batch_view view{};
  view.type = type;
  view.data = array.data().address();
  view.count = work_.count;
  view.rows = view.col_stride = view.stride = work_.order;
  view.cols = view.row_stride = 1;
  return view;
}

void Operands::spoil_results() const {
  blas::fill(queue_, spoiled, arrays_.info);
  blas::fill(queue_, spoiled, arrays_.result);
  if (work_.routine != Routine::getrs) blas::fill(queue_, spoiled, arrays_.pivots);
}

void Operands::restore_input() const {
  if (!work_.has_square_b() && work_.routine != Routine::getrs) copy(queue_, saved_a_, arrays_.a);
  if (saved_b_.size() > 0 && work_.routine != Routine::gemm) copy(queue_, saved_b_, arrays_.b);
}

void Operands::factor() const {
  const gabbro_batch_view a = matrices(arrays_.a);
  const gabbro_batch_view pivots = vectors(arrays_.pivots, GABBRO_INT32);
  detail::check(gabbro_batched_getrf(queue_.handle(), &a, &pivots, arrays_.info.c_view(), nullptr));
}

void Operands::run_library() const {
  gabbro_queue* const queue = queue_.handle();
  const gabbro_vector_view info = arrays_.info.c_view();
  const gabbro_batch_view a = matrices(arrays_.a);
  if (work_.routine == Routine::potrf) {
    detail::check(gabbro_batched_potrf(queue, GABBRO_LOWER, &a, info, nullptr));
  } else if (work_.routine == Routine::geqrf) {
    const gabbro_batch_view tau = vectors(arrays_.result, work_.tag());
    detail::check(gabbro_batched_geqrf(queue, &a, &tau, info, nullptr));
  } else if (work_.has_square_b()) {
    const Coefficients coefficients(work_.single());
    const gabbro_scalar_view one{work_.tag(), Pointer(coefficients.one()).address()};
    const gabbro_scalar_view zero{work_.tag(), Pointer(coefficients.zero()).address()};
    const gabbro_batch_view b = matrices(arrays_.b);
    const gabbro_batch_view c = matrices(arrays_.result);
    detail::check(work_.routine == Routine::gemm
                      ? gabbro_batched_gemm(queue, GABBRO_OP_NONE, GABBRO_OP_NONE, one, &a, &b, zero, &c, info, nullptr)
                      : gabbro_batched_trsm(queue, GABBRO_LEFT, GABBRO_LOWER, GABBRO_OP_NONE, GABBRO_DIAGONAL_STORED,
                                            one, &a, &b, info, nullptr));
  } else {
    if (work_.routine != Routine::getrs) factor();
    const gabbro_batch_view pivots = vectors(arrays_.pivots, GABBRO_INT32);
    const Index block = work_.count * work_.order;
    for (Index solve = 0; solve < work_.solves(); ++solve) {
      const gabbro_batch_view b = vectors(elements(arrays_.b, solve * block, block), work_.tag());
      detail::check(gabbro_batched_getrs(queue, GABBRO_OP_NONE, &a, &pivots, &b, info, nullptr));
    }
  }
}

Square Operands::input_a(Index problem) const {
  const Index n = work_.order_of(problem);
  Square a{n, pool_.read(start_of(problem % tile_count_), n * n)};
  if (work_.has_heavy_diagonal()) {
    for (Index i = 0; i < n * n; i += n + 1) a.values[i] = heavy(a.values[i], n);
  }
  return a;
}

double Operands::error_of(Index problem) const {
  const Square a = input_a(problem);
  const Index n = a.n;
  const auto matrix = [&](Words array) {
    return Square{n, download(queue_, work_, elements(array, start_of(problem), n * n))};
  };
  const auto input_b = [&] { return Square{n, pool_.read(first_of_b + start_of(problem), n * n)}; };
  const Index vector_start = problem * work_.order;
  switch (work_.routine) {
    case Routine::getrf:
      return lu_error(a, matrix(arrays_.a), to_host(queue_, arrays_.pivots.slice(vector_start, n)));
    case Routine::potrf:
      return cholesky_error(a, matrix(arrays_.a));
    case Routine::geqrf:
      return qr_error(a, matrix(arrays_.a), download(queue_, work_, elements(arrays_.result, vector_start, n)));
    case Routine::gemm:
      return product_error(a, input_b(), matrix(arrays_.result));
    case Routine::trsm:
      return triangular_error(a, matrix(arrays_.b), input_b());
    case Routine::getrs:
    case Routine::getrf_and_solves:
      break;
  }
  double worst = 0;
  for (Index solve = 0; solve < work_.solves() && error_is_small(worst, n, work_.single()); ++solve) {
    const Index first = solve * work_.count * work_.order + vector_start;
    const Numbers x = download(queue_, work_, elements(arrays_.b, first, n));
    worst = std::max(solution_error(a, x, pool_.read(first_of_b + first, n)), worst);
  }
  return worst;
}

double Operands::check(bool with_info) const {
  const auto fail = [](Index problem, const char* what, auto value) {
    std::ostringstream text;
    text << "problem " << problem << " has " << what << value;
    throw std::runtime_error(text.str());
  };
  if (with_info) {
    const std::vector<std::int32_t> info = to_host(queue_, arrays_.info);
    for (Index k = 0; k < work_.count; ++k) {
      if (info[k] != 0) fail(k, "an info of ", info[k]);
    }
  }
  double worst = 0;
  for (const Index problem : sample_of(work_)) {
    const double error = error_of(problem);
    if (!error_is_small(error, work_.order_of(problem), work_.single())) fail(problem, "a backward error of ", error);
    worst = std::max(worst, error);
  }
  return worst;
}

}  // namespace gabbro::bench
