// Laplacians of 7 or 27 points, with equal or random weights.
#include <array>
#include <cstdlib>
#include <vector>

#include "io/problems/problems.hpp"
#include "io/problems/rows.hpp"

namespace gabbro::impl::problems {
namespace {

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
  Mesh(Stencil stencil, const Request& asked) : stencil_(std::move(stencil)), old_(asked.cells()), new_(asked.cells()) {
    const RowRun kept = asked.part.of(asked.cells());
    const Index reach = window + asked.size * (asked.size + 1) + 1;
    for_ranges(asked.threads, asked.cells(), window, [&](Index first, Index last) {
      if (last + reach < kept.first || first > kept.end() + reach) return;  // Untouched pages cost nothing.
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

}  // namespace

HostMatrix poisson(const Request& asked) {
  return build(asked.cells(), Stencil(asked.size, asked.points, false), Symmetry::symmetric, asked);
}

HostMatrix diffusion(const Request& asked) {
  return build(asked.cells(), Stencil(asked.size, asked.points, true), Symmetry::symmetric, asked);
}

HostMatrix mesh(const Request& asked) {
  const Mesh rows(Stencil(asked.size, asked.points, true), asked);
  return build(asked.cells(), rows, Symmetry::symmetric, asked);
}

}  // namespace gabbro::impl::problems
