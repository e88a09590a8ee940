// The CSR product, split evenly (Merrill and Garland 2016). List each row's entries followed by its end: a tile is
// tile_items of that list, and tile_rows[t] rows end before tile t. A row that a tile leaves unfinished gets its sum so
// far as a carry, which a second kernel adds.
#include "core/factor.cl"
#include "sparse/product.cl"

KERNEL(find_tiles, VALUE(i64, rows) VALUE(i64, tiles) VALUE(i32, tile_items) IN(index_t, offsets)
                   OUT(i64, tile_rows)) {
  FOR_EACH(tile, tiles + 1) {
    i64 low = 0;
    i64 high = rows;
    while (low < high) {
      const i64 middle = low + (high - low) / 2;
      if (offsets[middle + 1] + middle < tile * tile_items) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    tile_rows[tile] = low;
  }
}

#define TERMS_PER_BUNDLE 8

// Sums terms [begin, end), through the sums of the whole bundles among them.
FUNCTION scalar sum_of_terms(LOCAL const scalar* terms, LOCAL const scalar* bundles, i32 begin, i32 end) {
  scalar sum = ZERO;
  i32 k = begin;
  for (; k < end && k % TERMS_PER_BUNDLE != 0; ++k) sum += terms[k];
  for (; k + TERMS_PER_BUNDLE <= end; k += TERMS_PER_BUNDLE) sum += bundles[k / TERMS_PER_BUNDLE];
  for (; k < end; ++k) sum += terms[k];
  return sum;
}

// A group per tile: a thread per entry to multiply, then a thread per row to add. Bound by gathering x.
KERNEL(multiply, VALUE(i64, rows) VALUE(i64, nnz) VALUE(i64, tiles) VALUE(i32, tile_items) IN(i64, tile_rows)
                 IN(index_t, offsets) IN(index_t, columns) IN(scalar, values) VALUE(i32, conjugated)
                 VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(scalar, x) VALUE(scalar, beta_value)
                 IN(scalar, beta_on_device) OUT(scalar, y) OUT(scalar, carries) IN(i32, stop)) {
  if (stop && *stop) return;
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  const scalar beta = coefficient(beta_value, beta_on_device);
  LOCAL scalar* const terms = SHARED(scalar);
  LOCAL scalar* const bundles = terms + tile_items;
  for (i64 tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
    const i64 first_row = tile_rows[tile];
    const i64 open_row = tile_rows[tile + 1];
    const i64 first = tile * tile_items - first_row;
    const i32 count = (i32)(smaller((tile + 1) * tile_items - open_row, nnz) - first);
    for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) {
      terms[k] = add_term(ZERO, values[first + k], x[columns[first + k]], conjugated);
    }
    BARRIER();
    for (i32 bundle = THREAD_ID; bundle < count / TERMS_PER_BUNDLE; bundle += GROUP_SIZE) {
      scalar sum = ZERO;
      for (i32 k = 0; k < TERMS_PER_BUNDLE; ++k) sum += terms[bundle * TERMS_PER_BUNDLE + k];
      bundles[bundle] = sum;
    }
    BARRIER();
    for (i64 row = first_row + THREAD_ID; row <= open_row && row < rows; row += GROUP_SIZE) {
      const i32 begin = (i32)larger(offsets[row] - first, 0);
      if (row < open_row) {
        const scalar sum = sum_of_terms(terms, bundles, begin, (i32)(offsets[row + 1] - first));
        y[row] = row_result(alpha, sum, beta, y + row);
      } else {
        carries[tile] = sum_of_terms(terms, bundles, begin, count);
      }
    }
    BARRIER();
  }
}

// The first tile that left a row unfinished adds all of that row's carries, in order.
KERNEL(add_carries, VALUE(i64, rows) VALUE(i64, tiles) VALUE(i32, tile_items) IN(i64, tile_rows) IN(index_t, offsets)
                    VALUE(scalar, alpha_value) IN(scalar, alpha_on_device) IN(scalar, carries) OUT(scalar, y)
                    IN(i32, stop)) {
  if (stop && *stop) return;
  const scalar alpha = coefficient(alpha_value, alpha_on_device);
  FOR_EACH(tile, tiles - 1) {
    const i64 row = tile_rows[tile + 1];
    if (row < rows && (tile == 0 || tile_rows[tile] != row)) {
      const i64 ending_tile = (offsets[row + 1] + row) / tile_items;
      scalar sum = ZERO;
      for (i64 carrier = tile; carrier < ending_tile; ++carrier) sum += carries[carrier];
      y[row] += scaled(alpha, sum);
    }
  }
}
