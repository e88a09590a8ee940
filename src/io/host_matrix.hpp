// What every reader and generator produces: a matrix on the host, in double precision, with all entries of its rows.
#pragma once

#include <functional>
#include <gabbro/io.hpp>
#include <limits>
#include <memory>
#include <string>
#include <variant>

#include "core/scalar.hpp"
#include "io/host_array.hpp"
#include "io/part.hpp"

namespace gabbro::impl {

// gabbro_read_options, checked.
struct ReadOptions {
  int threads = 1;
  bool finite_only = false;
  std::function<bool(double fraction)> progress{};
  bool expect_vector = false;
  RowPart part{};
};

// What a generator knows of the vectors that its matrix nearly annihilates.
struct KnownModes {
  bool known = false;
  bool exact = false;
  Index body_side = 0;  // They are the rigid motions of a cube with this many nodes along an edge, or else a constant.
};

struct HostMatrix {
  std::string name;  // For messages.
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  Index first_row = 0;  // It and the next count the rows of the whole matrix that a part leaves out.
  Index rows_below = 0;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  KnownModes near_null_space;
  std::unique_ptr<HostMatrix> right_hand_sides;  // Those that came in the same file.
  std::string warning;                           // How else the file could be meant.

  // A dense matrix has values only, by columns. A sparse one is canonical CSR.
  bool dense = false;
  HostArray<i64> offsets;
  std::variant<HostArray<i32>, HostArray<i64>> columns;
  std::variant<HostArray<double>, HostArray<Complex<double>>> values;

  [[nodiscard]] Index whole_rows() const { return first_row + rows + rows_below; }

  // Changes the shape, but not the arrays.
  void narrow_to(RowRun kept) {
    rows_below = rows - kept.end();
    first_row = kept.first;
    rows = kept.count;
  }
};

// Calls body(I{}) with the narrowest index type that holds `largest`.
template <class Body>
decltype(auto) with_index_for(Index largest, Body&& body) {
  return largest <= std::numeric_limits<i32>::max() ? body(i32{}) : body(i64{});
}

}  // namespace gabbro::impl
