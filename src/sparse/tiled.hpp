// Products straight from CSR, in tiles of equal work (tiled.cl). It suits any pattern, and takes next to no memory.
#pragma once

#include "sparse/csr.hpp"
#include "sparse/product.hpp"

namespace gabbro::impl {

struct Tiles {
  Index items = 0;  // In each tile: entries and ends of rows.
  Array<i64> rows;  // How many rows end before each tile, and before the end.

  [[nodiscard]] Index count() const { return rows.size() - 1; }
  [[nodiscard]] Index bytes() const { return rows.bytes(); }
};

template <class T, class I>
Tiles find_tiles(Queue& queue, const Csr<T, I>& a);

// Leaves no dots.
template <class T, class I>
void multiply_tiled(Queue& queue, const Csr<T, I>& a, const Tiles& tiles, const Product<T>& product);

}  // namespace gabbro::impl
