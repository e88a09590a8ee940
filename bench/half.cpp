#include "half.hpp"

#include <gabbro/elementwise.h>
#include <algorithm>
#include <cmath>
#include <functional>
#include <gabbro/batch.hpp>
#include <gabbro/half.hpp>
#include <iomanip>
#include <limits>
#include <regex>

#include "peers/cuda_half.hpp"
#include "timing.hpp"

namespace gabbro::bench {
namespace {

template <class T>
class Trial {
 public:
  Trial(const Queue& queue, Index count, Index order)
      : queue_(queue), a_(random(count, order, 1)), b_(random(count, order, 2)), c_(queue, count, order, order) {}

  void run(bool with_peer, Record& record) {
    const std::function<void()> ours = [this] {
      if (c_.count() > 1) return batched::gemm(queue_, Op::none, Op::none, 1, a_, b_, 0, c_);
      blas::gemm(queue_, Op::none, Op::none, 1, a_.matrix(0), b_.matrix(0), 0, c_.matrix(0));
    };
    const double error = checked_error(ours);
    std::function<void()> theirs;
    PeerRun peer = attempt("cuBLAS", [&]([[maybe_unused]] PeerRun& entry) {
      if (!with_peer) return;
#ifdef GABBRO_BENCH_CUDA
      const auto call = cuda_half_product(queue_, a_.view().c_view(), b_.view().c_view(), c_.view().c_view());
      entry.error = checked_error(call);
      theirs = call;
#endif
    });

    // Tensor cores draw enough power to lower the clock, so the two take turns, and each goes first as often.
    std::vector<double> peer_samples;
    const double seconds = median_seconds(our_budget, [&] {
      if (!theirs) return seconds_of(ours);
      const double first = seconds_of(ours);
      peer_samples.push_back((seconds_of(theirs) + seconds_of(theirs)) / 2);
      return (first + seconds_of(ours)) / 2;
    });
    const auto order = static_cast<double>(c_.rows());
    record["time"] = seconds * milliseconds;
    record["tflops"] = 2 * static_cast<double>(c_.count()) * order * order * order / seconds / 1e12;
    record["error"] = error;
    std::ranges::sort(peer_samples);
    const std::size_t taken = peer_samples.size();
    if (taken > 0) peer.seconds = (peer_samples[(taken - 1) / 2] + peer_samples[taken / 2]) / 2;
    if (theirs || !peer.failure.empty()) add_peers(record, {peer}, milliseconds);
  }

 private:
  [[nodiscard]] Batch<T> random(Index count, Index order, std::uint64_t seed) const {
    auto batch = Batch<T>::uninitialized(queue_, count, order, order);
    auto values = Matrix<float>::uninitialized(queue_, batch.elements().size(), 1);
    detail::check(
        gabbro_fill_random(queue_.handle(), GABBRO_DISTRIBUTION_UNIFORM_SIGNED, seed, values.view().c_view()));
    convert(queue_, values.col(0), batch.elements());
    return batch;
  }

  [[nodiscard]] double seconds_of(const std::function<void()>& call) const {
    const int calls = queue_.device().backend == Backend::cuda ? 4 : 1;
    const Event start = queue_.record();
    for (int k = 0; k < calls; ++k) call();
    return queue_.record().seconds_since(start) / calls;
  }

  // Of elements spread over the batch, each relative to the sum of its terms' sizes. One rounding to T is allowed, and
  // the errors of a sum in float.
  double checked_error(const std::function<void()>& call) {
    constexpr Index samples = 100;
    blas::fill(queue_, NAN, c_.elements());
    call();
    const Index order = c_.rows();
    double worst = 0;
    for (Index k = 0; k < samples; ++k) {
      const auto spread = [&](Index size, Index factor) { return k * factor % samples * (size - 1) / (samples - 1); };
      const Index problem = spread(c_.count(), 7);
      const Index i = spread(order, 1);
      const Index j = spread(order, 37);
      const std::vector<T> row = to_host(queue_, a_.matrix(problem).row(i));
      const std::vector<T> col = to_host(queue_, b_.matrix(problem).col(j));
      double sum = 0;
      double sizes = std::numeric_limits<float>::min();
      for (std::size_t term = 0; term < row.size(); ++term) {
        sum += static_cast<double>(row[term]) * col[term];
        sizes += std::abs(static_cast<double>(row[term]) * col[term]);
      }
      const double miss = std::abs(to_host(queue_, c_.matrix(problem).col(j).slice(i, 1))[0] - sum);
      const double of_rounding =
          std::abs(sum) * std::numeric_limits<T>::epsilon() + std::numeric_limits<T>::denorm_min();
      const double of_sum = sizes * std::sqrt(order) * std::numeric_limits<float>::epsilon();
      if (!(miss <= of_rounding / 2 + of_sum)) throw std::runtime_error("an element of the product is wrong");
      worst = std::max(worst, miss / sizes);
    }
    return worst;
  }

  Queue queue_;
  Batch<T> a_;
  Batch<T> b_;
  Batch<T> c_;
};

void measure(const Run& run, const Queue& queue, const std::string& argument, Record& record) {
  std::smatch parts;
  if (!std::regex_match(argument, parts, std::regex("([hb]):(?:([1-9][0-9]{0,8})x)?([1-9][0-9]{0,5})"))) {
    throw std::invalid_argument("'" + argument + "' is not like h:8192 for half, or b:1000x64 for a batch of bfloat16");
  }
  const Index count = parts[2].matched ? std::stoll(parts[2]) : 1;
  const Index order = std::stoll(parts[3]);
  const bool with_peer = run.with_peers() && queue.device().backend == Backend::cuda;
  if (parts[1] == "h") return Trial<Half>(queue, count, order).run(with_peer, record);
  Trial<BFloat16>(queue, count, order).run(with_peer, record);
}

}  // namespace

void measure_half_gemm(Run& run, const std::string& argument, Record& record) {
  record["blas"] = run.blas();
  measure(run, run.queue(), argument, record);
}

void measure_half_builtin(Run& run, const std::string& argument, Record& record) {
  record["blas"] = "builtin";
  measure(run, run.builtin_queue(), argument, record);
}

std::vector<std::string> half_cases() {
  return {"half-gemm/h:8192",     "half-builtin/h:8192",  "half-gemm/b:8192",       "half-builtin/b:8192",
          "half-gemm/h:1024",     "half-gemm/h:100x512",  "half-builtin/h:100x512", "half-gemm/h:2000x128",
          "half-gemm/h:10000x64", "half-gemm/h:40000x32", "half-gemm/h:100000x16"};
}

bool show_half_claims(std::ostream& out, const std::vector<Record>& records) {
  out << '\n';
  bool shown = true;
  for (const Record& record : records) {
    const auto name = record["case"].get<std::string>();
    if (!name.starts_with("half-gemm/") || !name.ends_with(":8192")) continue;
    if (record["correct"] != true || !record["peer_time"].is_number()) {
      out << name << " was not measured beside cuBLAS: NOT SHOWN\n";
      shown = false;
      continue;
    }
    const double ratio = record["time"].get<double>() / record["peer_time"].get<double>();
    out << std::fixed << std::setprecision(3) << name << ": " << ratio << " of cuBLAS's time, target 1.05"
        << (ratio <= 1.05 ? ": shown\n" : ": NOT SHOWN\n");
    shown = shown && ratio <= 1.05;
  }
  return shown;
}

}  // namespace gabbro::bench
