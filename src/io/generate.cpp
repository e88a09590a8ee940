// Each row is a function of its number alone, in arithmetic that IEEE 754 fixes to the bit, so a problem is the same
// with any number of threads and on any platform.
#include "io/generate.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <vector>

#include "io/parallel.hpp"

namespace gabbro::impl {
namespace {

constexpr Index rows_per_task = 4096;

// Independent sequences of random numbers.
enum class Draw : u8 { edge = 1, shuffle, length, column, value };

// The finalizer of SplitMix64.
constexpr u64 mix(u64 x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr u64 hash(u64 seed, Index counter) { return mix(seed + static_cast<u64>(counter) * 0x9e3779b97f4a7c15); }
constexpr u64 seed(Draw draw) { return mix(static_cast<u64>(draw)); }

// In (0, 1), and in [0.5, 1.5). No operation rounds, so fusing them changes nothing.
double unit(u64 bits) { return (static_cast<double>(static_cast<i64>(bits >> 12)) + 0.5) * 0x1p-52; }
double weight(u64 bits) { return static_cast<double>(static_cast<i64>(bits >> 12)) * 0x1p-52 + 0.5; }

// Rows has length(row), and fill(row, columns, values), which writes that many entries in order.
template <class Rows>
HostMatrix build(Index order, const Rows& rows, Symmetry symmetry, int threads) {
  HostMatrix a;
  a.rows = a.cols = order;
  a.symmetry = symmetry;
  a.offsets = HostArray<i64>(order + 1);
  for_ranges(threads, order, rows_per_task, [&](Index first, Index last) {
    for (Index row = first; row < last; ++row) a.offsets[row + 1] = rows.length(row);
  });
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  a.nnz = a.offsets[order];

  with_index_for(order, [&]<class I>(I /*type*/) {
    const auto& columns = a.columns.emplace<HostArray<I>>(a.nnz);
    const auto& values = a.values.emplace<HostArray<double>>(a.nnz);
    // Threads that fill the same huge page would wait for each other while the system clears it.
    const Index piece = std::max(rows_per_task, order / (8 * Index{threads}));
    for_ranges(threads, order, piece, [&](Index first, Index last) {
      for (Index row = first; row < last; ++row) rows.fill(row, &columns[a.offsets[row]], &values[a.offsets[row]]);
    });
  });
  return a;
}

// A Laplacian on a cube of points numbered along x, then y, then z, whose edges to the outside end in zero.
class Stencil {
 public:
  static constexpr int most_points = 27;

  Stencil(Index side, int points, bool random) : side_(side), random_(random) {
    const Index padded = side + 2;
    for (int k = 0; k < most_points; ++k) {
      const int x = k % 3 - 1;
      const int y = k / 3 % 3 - 1;
      const int z = k / 9 - 1;
      if (points != most_points && std::abs(x) + std::abs(y) + std::abs(z) > 1) continue;
      // An edge is named by its lower end, in the grid with a layer of outside points, and by its direction.
      const Index lower_end = std::min<Index>(0, x + padded * (y + padded * z));
      steps_.push_back({.walls = walls(x < 0, x > 0) | walls(y < 0, y > 0) << 2 | walls(z < 0, z > 0) << 4,
                        .column = x + side * (y + side * z),
                        .edge = lower_end * directions + std::abs(k - most_points / 2)});
    }
  }

  [[nodiscard]] Index length(Index row) const {
    const unsigned touched = locate(row).walls;
    return std::ranges::count_if(steps_, [&](const Step& step) { return (step.walls & touched) == 0; });
  }

  // Returns the length.
  template <class I>
  Index fill(Index row, I* columns, double* values) const {
    const Point point = locate(row);
    const Step* const centre = &steps_[steps_.size() / 2];
    Index count = 0;
    Index diagonal = 0;
    double sum = 0;
    for (const Step& step : steps_) {
      const double edge = random_ ? weight(hash(seed(Draw::edge), point.padded * directions + step.edge)) : 1;
      if (&step == centre) {
        diagonal = count;
      } else {
        sum += edge;
      }
      if ((step.walls & point.walls) != 0) continue;
      columns[count] = static_cast<I>(row + step.column);
      values[count++] = -edge;
    }
    values[diagonal] = sum;
    return count;
  }

 private:
  static constexpr Index directions = most_points / 2 + 1;

  struct Step {
    unsigned walls;  // The faces of the cube that it would cross.
    Index column;
    Index edge;
  };
  struct Point {
    unsigned walls;  // The faces that it lies on.
    Index padded;
  };

  static unsigned walls(bool low, bool high) { return (low ? 1U : 0U) | (high ? 2U : 0U); }

  [[nodiscard]] Point locate(Index row) const {
    const Index x = row % side_;
    const Index y = row / side_ % side_;
    const Index z = row / side_ / side_;
    const auto on = [&](Index at) { return walls(at == 0, at == side_ - 1); };
    return {on(x) | on(y) << 2 | on(z) << 4, x + 1 + (side_ + 2) * (y + 1 + (side_ + 2) * (z + 1))};
  }

  Index side_;
  bool random_;
  std::vector<Step> steps_;
};

// A stencil whose unknowns are shuffled inside windows.
class Mesh {
 public:
  Mesh(Stencil stencil, Index order, int threads) : stencil_(std::move(stencil)), old_(order), new_(order) {
    for_ranges(threads, order, window, [&](Index first, Index last) {
      std::iota(old_.begin() + first, old_.begin() + last, u16{0});
      for (Index i = last - 1; i > first; --i) {
        const auto other = static_cast<Index>(hash(seed(Draw::shuffle), i) % static_cast<u64>(i - first + 1));
        std::swap(old_[i], old_[first + other]);
      }
      for (Index i = first; i < last; ++i) new_[first + old_[i]] = static_cast<u16>(i - first);
    });
  }

  [[nodiscard]] Index length(Index row) const { return stencil_.length(renumber(old_, row)); }

  template <class I>
  void fill(Index row, I* columns, double* values) const {
    std::array<I, Stencil::most_points> unsorted{};
    std::array<double, Stencil::most_points> weights{};
    const auto count = static_cast<std::size_t>(stencil_.fill(renumber(old_, row), unsorted.data(), weights.data()));
    for (std::size_t k = 0; k < count; ++k) unsorted[k] = static_cast<I>(renumber(new_, unsorted[k]));
    std::fill(unsorted.begin() + static_cast<std::ptrdiff_t>(count), unsorted.end(), std::numeric_limits<I>::max());
    // Sorting by rank has no branch to mispredict.
    for (std::size_t k = 0; k < count; ++k) {
      int rank = 0;
      for (const I other : unsorted) rank += other < unsorted[k] ? 1 : 0;
      columns[rank] = unsorted[k];
      values[rank] = weights[k];
    }
  }

 private:
  static constexpr Index window = 4096;

  static Index renumber(const HostArray<u16>& places, Index i) { return i / window * window + places[i]; }

  Stencil stencil_;
  HostArray<u16> old_;  // Within its window, the stencil's number for each unknown,
  HostArray<u16> new_;  // and the inverse.
};

// Rows of very different lengths, whose columns crowd towards the first.
class PowerLaw {
 public:
  explicit PowerLaw(Index order) : order_(order) {}

  [[nodiscard]] Index length(Index row) const {
    constexpr Index longest = 100000;
    const double root = std::sqrt(unit(hash(seed(Draw::length), row)));  // Unlike pow, sqrt is the same everywhere.
    return std::min({longest, order_, static_cast<Index>(4 / (root * std::sqrt(root)))});
  }

  // The columns are the first distinct ones that the row draws.
  template <class I>
  void fill(Index row, I* columns, double* values) const {
    const Index count = length(row);
    auto draw = [this, key = hash(seed(Draw::column), row), drawn = Index{0}]() mutable {
      const double u = unit(hash(key, drawn++));
      return static_cast<I>(std::min(order_ - 1, static_cast<Index>(static_cast<double>(order_) * (u * u * u))));
    };
    constexpr Index crowded = 256;
    if (count * crowded > order_) {
      std::vector<bool> taken(static_cast<std::size_t>(order_));
      for (Index k = 0; k < count;) {
        columns[k] = draw();
        const auto column = static_cast<std::size_t>(columns[k]);
        k += taken[column] ? 0 : 1;
        taken[column] = true;
      }
      std::sort(columns, columns + count);
    } else {
      for (I* distinct = columns; distinct != columns + count; distinct = std::unique(columns, columns + count)) {
        std::generate(distinct, columns + count, std::ref(draw));
        std::sort(columns, columns + count);
      }
    }
    const u64 key = hash(seed(Draw::value), row);
    for (Index k = 0; k < count; ++k) values[k] = weight(hash(key, k));
  }

 private:
  Index order_;
};

enum class Kind : u8 { poisson, diffusion, mesh, power_law };

struct Problem {
  std::string_view name;
  Kind kind;
  int points;  // Entries in a row, or a bound on their mean.
};

constexpr std::array<Problem, 6> problems{{{"poisson7", Kind::poisson, 7},
                                           {"poisson27", Kind::poisson, 27},
                                           {"diffusion7", Kind::diffusion, 7},
                                           {"diffusion27", Kind::diffusion, 27},
                                           {"mesh27", Kind::mesh, 27},
                                           {"powerlaw", Kind::power_law, 16}}};

Index parse_size(const std::string& name, const Problem& problem) {
  const bool grid = problem.kind != Kind::power_law;
  const Index largest = grid ? 100'000 : 1'000'000'000'000'000;
  const std::string_view digits = std::string_view(name).substr(std::min(name.size(), problem.name.size() + 1));
  Index size = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  if (error != std::errc{} || end != digits.data() + digits.size() || size < 1 || size > largest) {
    fail(Status::bad_input, name, ": this problem needs ", grid ? "the grid's side" : "the number of rows",
         ", a whole number from 1 to ", largest, ", as in ", problem.name, grid ? ":64" : ":100000");
  }
  const double order = std::pow(static_cast<double>(size), grid ? 3 : 1);
  const double entry_bytes = order > std::numeric_limits<i32>::max() ? 16 : 12;
  check_fits_on_host(order * (8 + entry_bytes * problem.points), name);
  return size;
}

HostMatrix build(const Problem& problem, Index size, int threads) {
  if (problem.kind == Kind::power_law) return build(size, PowerLaw(size), Symmetry::general, threads);
  const Index order = size * size * size;
  const Stencil stencil(size, problem.points, problem.kind != Kind::poisson);
  if (problem.kind == Kind::mesh) return build(order, Mesh(stencil, order, threads), Symmetry::symmetric, threads);
  return build(order, stencil, Symmetry::symmetric, threads);
}

}  // namespace

std::optional<HostMatrix> generate(const std::string& name, int threads) {
  for (const Problem& problem : problems) {
    if (problem.name != std::string_view(name).substr(0, name.find(':'))) continue;
    HostMatrix a = build(problem, parse_size(name, problem), threads);
    a.name = name;
    return a;
  }
  return std::nullopt;
}

std::string generated_names() {
  std::string names;
  for (const Problem& problem : problems) {
    names += text(names.empty() ? "" : ", ", problem.name, problem.kind == Kind::power_law ? ":N" : ":G");
  }
  return names;
}

}  // namespace gabbro::impl
