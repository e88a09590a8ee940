// Linear elasticity on unit cubes. Each integral over trilinear elements is a product of three along lines, and those
// are multiples of 1/6, so an entry is a whole number with one division.
#include <array>
#include <vector>

#include "io/problems/problems.hpp"
#include "io/problems/rows.hpp"

namespace gabbro::impl::problems {
namespace {

using Triple = std::array<int, 3>;

// Which elements a node has along one axis.
enum Position : u8 { first, inner, last };

// Six times the integral of a node's hat function times that of the node `step` further on. Each may be differentiated.
int line_integral(int position, int step, bool own_slope, bool other_slope) {
  const int below = position == first ? 0 : 1;
  const int above = position == last ? 0 : 1;
  if (own_slope && other_slope) return step == 0 ? 6 * (below + above) : -6;
  if (!own_slope && !other_slope) return step == 0 ? 2 * (below + above) : 1;
  if (step == 0) return 3 * (below - above);
  return own_slope ? -3 * step : 3 * step;
}

// Between component a of a node and component b of a neighbour.
double stiffness(const Triple& positions, const Triple& steps, int a, int b) {
  // Lame's constants for Young's modulus 1 and Poisson's ratio 0.3.
  constexpr int lambda = 15;
  constexpr int mu = 10;
  constexpr int denominator = 26 * 6 * 6 * 6;
  const auto slopes = [&](int own, int other) {
    int product = 1;
    for (int axis = 0; axis < 3; ++axis)
      product *= line_integral(positions[axis], steps[axis], axis == own, axis == other);
    return product;
  };
  const int gradients = a == b ? slopes(0, 0) + slopes(1, 1) + slopes(2, 2) : 0;
  return static_cast<double>(lambda * slopes(a, b) + mu * (slopes(b, a) + gradients)) / denominator;
}

Triple digits(int number) { return {number % 3, number / 3 % 3, number / 9}; }

// Nodes are numbered along x, then y, then z. The clamped ones lie in a layer below the first.
class Elasticity {
 public:
  explicit Elasticity(Index side) : side_(side) {
    for (int kind = 0; kind < 27; ++kind) {
      for (int component = 0; component < 3; ++component) patterns_.push_back(pattern(digits(kind), component));
    }
  }

  [[nodiscard]] Index length(Index row) const { return std::ssize(pattern_of(row)); }

  template <class I>
  void fill(Index row, I* columns, double* values) const {
    for (const Entry& entry : pattern_of(row)) {
      *columns++ = static_cast<I>(row + entry.distance);
      *values++ = entry.value;
    }
  }

 private:
  struct Entry {
    Index distance;
    double value;
  };

  [[nodiscard]] std::vector<Entry> pattern(const Triple& positions, int component) const {
    const Triple with_clamped{positions[0], positions[1], positions[2] == first ? int{inner} : positions[2]};
    std::vector<Entry> entries;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      Triple steps = digits(neighbour);
      bool is_free = true;
      for (int axis = 0; axis < 3; ++axis) {
        --steps[axis];
        is_free =
            is_free && (steps[axis] >= 0 || positions[axis] != first) && (steps[axis] <= 0 || positions[axis] != last);
      }
      const Index nodes = steps[0] + side_ * (steps[1] + side_ * steps[2]);
      for (int other = 0; is_free && other < 3; ++other) {
        entries.push_back({3 * nodes + other - component, stiffness(with_clamped, steps, component, other)});
      }
    }
    return entries;
  }

  [[nodiscard]] const std::vector<Entry>& pattern_of(Index row) const {
    const auto position = [&](Index at) -> Index { return (at > 0 ? 1 : 0) + (at + 1 == side_ ? 1 : 0); };
    const Index node = row / 3;
    const Index kind = position(node % side_) + 3 * position(node / side_ % side_) + 9 * position(node / side_ / side_);
    return patterns_[3 * kind + row % 3];
  }

  Index side_;
  std::vector<std::vector<Entry>> patterns_;
};

}  // namespace

HostMatrix elasticity(const Request& asked) {
  HostMatrix a = build(3 * asked.cells(), Elasticity(asked.size), Symmetry::symmetric, asked);
  a.near_null_space.body_side = asked.size;
  return a;
}

}  // namespace gabbro::impl::problems
