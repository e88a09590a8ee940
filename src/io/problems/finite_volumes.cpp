// Problems on a cube of cells, numbered along x, then y, then z, which exchange with their neighbours through faces.
#include <array>

#include "io/problems/problems.hpp"
#include "io/problems/rows.hpp"

namespace gabbro::impl::problems {
namespace {

using Cell = std::array<Index, 3>;

struct Face {
  Cell cell;
  int axis;
  int step;  // -1 or 1
  bool on_wall;
};

// What leaves through a face is own * (this cell's value) - other * (the neighbour's).
struct Flux {
  double own;
  double other;
};

template <class Law>
class Cells {
 public:
  Cells(Index side, Law law) : side_(side), law_(law) {}

  [[nodiscard]] Index length(Index row) const {
    Index count = 1;
    for (const Index at : locate(row)) count += (at > 0 ? 1 : 0) + (at + 1 < side_ ? 1 : 0);
    return count;
  }

  template <class I>
  void fill(Index row, I* columns, double* values) const {
    const Cell cell = locate(row);
    const Cell strides{1, side_, side_ * side_};
    Index count = 0;
    double sum = 0;
    const auto cross = [&](int axis, int step) {
      const bool on_wall = cell[axis] + step < 0 || cell[axis] + step == side_;
      const Flux flux = law_(Face{cell, axis, step, on_wall});
      sum += flux.own;
      if (on_wall) return;
      columns[count] = static_cast<I>(row + step * strides[axis]);
      values[count++] = -flux.other;
    };
    for (const int axis : {2, 1, 0}) cross(axis, -1);
    const Index diagonal = count++;
    for (const int axis : {0, 1, 2}) cross(axis, 1);
    columns[diagonal] = static_cast<I>(row);
    values[diagonal] = sum;
  }

 private:
  [[nodiscard]] Cell locate(Index row) const { return {row % side_, row / side_ % side_, row / side_ / side_}; }

  Index side_;
  Law law_;
};

template <class Law>
HostMatrix build_cells(const Request& asked, Symmetry symmetry, Law law) {
  return build(asked.cells(), Cells<Law>(asked.size, law), symmetry, asked);
}

// The wind across a face, on a cube from -side to side. In whole numbers its sum over a cell's faces is exactly 0.
Index wind(const Face& face, Index side) {
  const auto centre = [&](int axis) { return 2 * face.cell[axis] + 1 - side; };
  const Index place = centre(face.axis) + face.step;
  const Cell swirl{-centre(1), centre(0) - centre(2), centre(1)};
  return swirl[face.axis] * (side * side - place * place);
}

}  // namespace

HostMatrix anisotropic(const Request& asked) {
  return build_cells(asked, Symmetry::symmetric, [ratio = asked.parameter](const Face& face) {
    const double strength = face.axis == 0 ? ratio : 1;
    return Flux{strength, strength};
  });
}

HostMatrix jumps(const Request& asked) {
  constexpr Index blocks = 8;
  HostArray<u8> block_at(asked.size);
  for (Index at = 0; at < asked.size; ++at) block_at[at] = static_cast<u8>(at * blocks / asked.size);
  // A quarter of the blocks is too few to join up across the cube, so they form islands.
  std::array<bool, blocks * blocks * blocks> marked{};
  for (Index block = 0; block < std::ssize(marked); ++block)
    marked[block] = unit(hash(seed(Draw::block), block)) < 0.25;
  const auto is_marked = [&](const Cell& cell) {
    return marked[block_at[cell[0]] + blocks * (block_at[cell[1]] + blocks * block_at[cell[2]])] ? 1 : 0;
  };
  const double ratio = asked.parameter;
  const std::array harmonic_means{1.0, 2 * ratio / (1 + ratio), ratio};
  return build_cells(asked, Symmetry::symmetric, [&](const Face& face) {
    Cell neighbour = face.cell;
    if (!face.on_wall) neighbour[face.axis] += face.step;
    const double mean = harmonic_means[is_marked(face.cell) + is_marked(neighbour)];
    return Flux{face.on_wall ? 2 * mean : mean, mean};  // A wall is half a cell away.
  });
}

HostMatrix neumann(const Request& asked) {
  HostMatrix a =
      build_cells(asked, Symmetry::symmetric, [](const Face& face) { return Flux{face.on_wall ? 0.0 : 1.0, 1}; });
  a.near_null_space.exact = true;
  return a;
}

HostMatrix convection(const Request& asked) {
  const Index side = asked.size;
  const auto fastest = static_cast<double>(std::max<Index>(1, 2 * (side - 1) * (side * side - side % 2)));
  return build_cells(asked, Symmetry::general, [=, peclet = asked.parameter](const Face& face) {
    // The division comes last, so that nothing can be fused.
    const double outflow = peclet * static_cast<double>(face.step * wind(face, side)) / fastest;
    return Flux{1 + std::max(outflow, 0.0), 1 + std::max(-outflow, 0.0)};
  });
}

}  // namespace gabbro::impl::problems
