// The diagonal blocks lie one after the other, each by columns. The identity pads the last. A thread has a row.
#include "sparse/search.cl"

// Raises ruled_out[b] if a block of order b would hold two rows of different patterns.
KERNEL(rule_out_sizes, VALUE(i64, n) VALUE(i32, largest) IN(i32, offsets) IN(i32, columns) OUT(i32, ruled_out)) {
  FOR_EACH(above, n - 1) {
    const i32 row = (i32)above + 1;
    const i32 length = offsets[row + 1] - offsets[row];
    bool alike = length == offsets[row] - offsets[above];
    for (i32 k = offsets[row]; k < offsets[row + 1] && alike; ++k) alike = columns[k] == columns[k - length];
    for (i32 size = 2; size <= largest && !alike; ++size) {
      if (row % size != 0) raise_flag(ruled_out + size);
    }
  }
}

KERNEL(extract_blocks, VALUE(i64, n) VALUE(i64, padded) VALUE(i32, size) IN(i32, offsets) IN(i32, columns)
                       IN(scalar, values) OUT(scalar, blocks) OUT(scalar, identities)) {
  FOR_EACH(row, padded) {
    const i32 i = (i32)(row % size);
    const i64 first = row - i;
    const i64 end = row < n ? offsets[row + 1] : 0;
    i64 k = row < n ? first_at_least(columns, offsets[row], end, first) : 0;
    for (i32 j = 0; j < size; ++j) {
      const scalar unit = i == j ? ONE : ZERO;
      scalar entry = row < n ? ZERO : unit;
      if (k < end && columns[k] == first + j) entry = values[k++];
      blocks[(first + j) * size + i] = entry;
      identities[(first + j) * size + i] = unit;
    }
  }
}

// The diagonal of |inverse| |block| finds a pivot that is only rounding, however rows and columns are scaled.
KERNEL(keep_inverses, VALUE(i64, n) VALUE(i32, size) VALUE(i32, hermitian) IN(scalar, blocks) IN(scalar, solved)
                      IN(i32, info) OUT(scalar, inverses) OUT(i32, singular) OUT(i32, any_singular)) {
  FOR_EACH(row, n) {
    const i32 i = (i32)row % size;
    const i64 first = row - i;
    real growth = 0;
    for (i32 j = 0; j < size; ++j) {
      const i64 at = (first + j) * size + i;
      const i64 mirror = row * size + j;
      growth += abs_sum(solved[at]) * abs_sum(blocks[mirror]);
      inverses[at] = hermitian ? (real)0.5F * solved[at] + (real)0.5F * conjugate(solved[mirror]) : solved[at];
    }
    const i32 zero_pivot = info[(i32)row / size];
    singular[row] = (zero_pivot != 0 ? zero_pivot == i + 1 : !(4 * EPSILON * growth < 1)) ? 1 : 0;
    if (singular[row]) raise_flag(any_singular);
  }
}

// Bound by reading the inverses.
KERNEL(multiply_blocks, VALUE(i64, n) VALUE(i32, size) VALUE(i32, adjoint) IN(scalar, inverses) IN(scalar, r)
                        OUT(scalar, z) IN(i32, stop)) {
  if (stop && *stop) return;
  const i64 stride = adjoint ? 1 : size;
  FOR_EACH(row, n) {
    const i32 i = (i32)row % size;
    const i64 first = row - i;
    const i64 start = adjoint ? row * size : first * size + i;
    const i32 width = (i32)smaller(n - first, (i64)size);
    scalar sum = ZERO;
    for (i32 j = 0; j < width; ++j) {
      const scalar entry = inverses[start + j * stride];
      sum = mul_add(adjoint ? conjugate(entry) : entry, r[first + j], sum);
    }
    z[row] = sum;
  }
}
