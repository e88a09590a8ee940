// The cases expression/T:WHAT:K on 2^K elements. T is s or d; WHAT is paper, axpy, dot, norm, or random and a seed.
// The vectors repeat with a prime period, so that the host checks one period and the device the repetition.
#include "expressions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <gabbro/expression.hpp>
#include <iomanip>
#include <limits>
#include <random>
#include <set>
#include <sstream>
#include <stdexcept>

#include "timing.hpp"

namespace gabbro::bench {
namespace {

constexpr Index period = 1021;
constexpr int vector_count = 4;
constexpr int random_cases = 20;

// A value, and a bound on its rounding error in units of epsilon.
struct Bounded {
  long double value;
  long double error = 0;
};

Bounded rounded(long double value, long double inherited) { return {value, inherited + 4 * std::abs(value)}; }
Bounded operator+(Bounded a, Bounded b) { return rounded(a.value + b.value, a.error + b.error); }
Bounded operator-(Bounded a, Bounded b) { return rounded(a.value - b.value, a.error + b.error); }
Bounded operator*(Bounded a, Bounded b) {
  return rounded(a.value * b.value, a.error * std::abs(b.value) + b.error * std::abs(a.value));
}
Bounded operator/(Bounded a, Bounded b) {
  return rounded(a.value / b.value, (a.error + b.error * std::abs(a.value / b.value)) / std::abs(b.value));
}
Bounded abs(Bounded a) { return {std::abs(a.value), a.error}; }
Bounded sin(Bounded a) { return rounded(std::sin(a.value), a.error); }
Bounded sqrt(Bounded a) { return rounded(std::sqrt(a.value), a.error / std::sqrt(a.value)); }

// From 0.5 to 1.5, and exact in single precision.
long double element(int vector, Index i) {
  return 0.5L + static_cast<long double>((i % period * (37 + 100 * vector) + vector) % period) / 1024;
}

// A random tree of `operations` operations. The same seed gives it for an Expression and for one element's value.
template <class Leaf, class Constant>
auto random_tree(std::mt19937& rng, unsigned operations, const Leaf& leaf, const Constant& constant)
    -> decltype(leaf(0)) {
  if (operations == 0) return leaf(static_cast<int>(rng() % vector_count));
  const auto choice = rng() % 10;
  const auto on_right = choice < 6 ? static_cast<unsigned>(rng() % operations) : 0;
  const auto a = random_tree(rng, operations - 1 - on_right, leaf, constant);
  const auto c = constant(1 + static_cast<double>(rng() % 8) / 8);
  if (choice == 6) return c * a;
  if (choice == 7) return a / c;
  if (choice == 8) return sqrt(abs(a) + c);
  if (choice == 9) return sin(a);
  const auto b = random_tree(rng, on_right, leaf, constant);
  if (choice < 2) return a + b;
  if (choice < 4) return a - b;
  return choice == 4 ? a * b : a / (abs(b) + c);
}

template <class T>
class Trial {
 public:
  Trial(const Queue& queue, Index n, Record& record) : queue_(queue), n_(n), record_(record), result_(queue, n) {
    for (int k = 0; k < vector_count; ++k) fill(k, x_.emplace_back(Vector<T>::uninitialized(queue, n)));
    copy_seconds_ = seconds([&] { copy(queue_, x_[0], result_); });
  }

  void run(const std::string& what) {
    if (what == "paper") {
      const Scalar<T> a(queue_, 3);
      const T b = 0.5;
      Vector<T>& x = result_;
      const Vector<T>& y = x_[1];
      update(
          3, [&] { x = y / a + b * (x - b * y); },
          [&](Index i) {
            const Bounded y_i{element(1, i)};
            return y_i / Bounded{3} + Bounded{b} * (Bounded{element(0, i)} - Bounded{b} * y_i);
          });
    } else if (what == "axpy") {
      update(
          3, [&] { blas::axpy(queue_, 0.5, x_[1], result_); },
          [](Index i) { return Bounded{element(0, i)} + Bounded{element(1, i) / 2}; });
    } else if (what == "dot") {
      reduce(2, [&] { return dot(x_[0], x_[1]); }, sum_of_products(0, 1));
    } else if (what == "norm") {
      reduce(1, [&] { return norm2(x_[0]); }, std::sqrt(sum_of_products(0, 0)));
    } else if (what.starts_with("random") && what.size() > 6) {
      random(static_cast<unsigned>(std::stoul(what.substr(6))));
    } else {
      throw std::invalid_argument("'" + what + "' is none of paper, axpy, dot, norm and random1, random2 and so on");
    }
  }

 private:
  static constexpr long double epsilon = std::numeric_limits<T>::epsilon();

  void random(unsigned seed) {
    const auto tree = [seed](const auto& leaf, const auto& constant) {
      std::mt19937 rng(seed);
      const auto operations = static_cast<unsigned>(2 + rng() % 7);
      return random_tree(rng, operations, leaf, constant);
    };
    std::set<int> read;
    const Expression<T> e = tree(
        [&](int k) {
          read.insert(k);
          return Expression<T>(x_[static_cast<std::size_t>(k)]);
        },
        [](double c) { return c; });
    update(
        static_cast<int>(read.size()) + 1, [&] { result_ = e; },
        [&](Index i) {
          return tree([i](int k) { return Bounded{element(k, i)}; }, [](double c) { return Bounded{c}; });
        });
  }

  void fill(int vector, Vector<T>& x) const {
    std::vector<T> start(static_cast<std::size_t>(std::min(period, n_)));
    for (Index i = 0; i < std::ssize(start); ++i)
      start[static_cast<std::size_t>(i)] = static_cast<T>(element(vector, i));
    copy(queue_, start, x.range(0, std::ssize(start)));
    for (Index done = period; done < n_; done *= 2) {
      copy(queue_, x.slice(0, std::min(done, n_ - done)), x.slice(done, std::min(done, n_ - done)));
    }
  }

  [[nodiscard]] long double sum_of_products(int j, int k) const {
    long double sum = 0;
    for (Index i = 0; i < std::min(period, n_); ++i) {
      const Index times = (n_ - i + period - 1) / period;
      sum += static_cast<long double>(times) * element(j, i) * element(k, i);
    }
    return sum;
  }

  double seconds(const std::function<void()>& work) const {
    constexpr int calls = 4;
    constexpr double budget = 0.04;
    const auto sample = [&] {
      const Event start = queue_.record();
      for (int i = 0; i < calls; ++i) work();
      return queue_.record().seconds_since(start);
    };
    work();
    return median_seconds(budget, sample) / calls;
  }

  // `passes` counts the vectors that must be read or written.
  void time(int passes, const std::function<void()>& work) {
    const double taken = seconds(work);
    record_["time"] = taken * milliseconds;
    record_["copy_time"] = copy_seconds_ * milliseconds;
    record_["passes"] = passes;
    record_["share_of_copy"] = passes / taken / (2 / copy_seconds_);
  }

  void judge(long double error, long double allowed) {
    record_["error"] = static_cast<double>(error);
    if (!(error <= allowed)) throw std::runtime_error("the result is wrong by more than rounding");
  }

  void reduce(int passes, const std::function<Scalar<T>()>& work, long double expected) {
    time(passes, [&] { static_cast<void>(work()); });
    judge(std::abs(work().value() / expected - 1), epsilon * (16 + std::sqrt(static_cast<long double>(n_))));
  }

  void update(int passes, const std::function<void()>& work, const std::function<Bounded(Index)>& expected) {
    time(passes, work);
    fill(0, result_);
    work();
    const std::vector<T> start = result_.range(0, std::min(period, n_)).to_host();
    long double worst = 0;
    for (Index i = 0; i < std::ssize(start); ++i) {
      const Bounded exact = expected(i);
      const long double miss = std::abs(start[static_cast<std::size_t>(i)] - exact.value);
      judge(miss, exact.error * epsilon);
      worst = std::max(worst, miss);
    }
    record_["error"] = static_cast<double>(worst);
    if (n_ <= period) return;
    const Slice<T> later = x_[0].range(0, n_ - period);
    copy(queue_, result_.range(period, n_), later);
    blas::axpy(queue_, -1, result_.range(0, n_ - period), later);
    if (norm1(later).value() != 0) throw std::runtime_error("equal elements gave different results");
  }

  Queue queue_;
  Index n_;
  Record& record_;
  Vector<T> result_;
  std::vector<Vector<T>> x_;
  double copy_seconds_ = 0;
};

bool show_share(std::ostream& out, const std::string& words, double share, double least) {
  out << std::fixed << std::setprecision(1) << words << ": " << 100 * share << "% of a copy's bandwidth, target "
      << 100 * least << (share >= least ? "%: shown\n" : "%: NOT SHOWN\n");
  return share >= least;
}

}  // namespace

void measure_expression(Run& run, const std::string& argument, Record& record) {
  std::istringstream in(argument);
  std::string type;
  std::string what;
  int power = -1;
  std::getline(std::getline(in, type, ':'), what, ':') >> power;
  if (!in || !in.eof() || (type != "s" && type != "d") || power < 0 || power > 40) {
    throw std::invalid_argument("'" + argument + "' is not like d:paper:27, for doubles and 2^27 elements");
  }
  if (type == "s") return Trial<float>(run.queue(), Index{1} << power, record).run(what);
  Trial<double>(run.queue(), Index{1} << power, record).run(what);
}

std::vector<std::string> expression_cases() {
  std::vector<std::string> cases;
  for (const char* type : {"s:", "d:"}) {
    for (const char* what : {"paper", "axpy", "dot", "norm"}) {
      cases.push_back(std::string("expression/") + type + what + ":27");
    }
  }
  for (int seed = 1; seed <= random_cases; ++seed)
    cases.push_back("expression/d:random" + std::to_string(seed) + ":27");
  return cases;
}

bool show_expression_claims(std::ostream& out, const std::vector<Record>& records) {
  out << '\n';
  bool shown = true;
  double total = 0;
  int count = 0;
  for (const Record& record : records) {
    const auto name = record["case"].get<std::string>();
    const double share = record["correct"] == true ? record.value("share_of_copy", 0.0) : 0;
    if (name.find("random") == std::string::npos) {
      shown = show_share(out, name, share, 0.9) && shown;
    } else {
      total += share;
      ++count;
    }
  }
  if (count == 0) return shown;
  return show_share(out, "The mean of " + std::to_string(count) + " random expressions", total / count, 0.7) && shown;
}

}  // namespace gabbro::bench
