// Moves elements of any type as one or two integer words, so that every bit survives and no fp64 is needed. The word
// is index_t. Strides count words.

enum { tile_elements = 1024 };

// A group takes one tile of 2^height_bits rows at a time. In a transposition the tile is square, and the cache serves
// the side that is read across its lines.
KERNEL(copy_tiles, VALUE(i64, rows) VALUE(i64, cols) VALUE(i32, words) VALUE(i32, height_bits)
                   IN(index_t, from) VALUE(i64, from_down) VALUE(i64, from_across)
                   OUT(index_t, to) VALUE(i64, to_down) VALUE(i64, to_across)) {
  const i32 height = 1 << height_bits;
  const i32 width = tile_elements >> height_bits;
  const i64 tiles_down = (rows + height - 1) / height;
  const i64 tiles = tiles_down * ((cols + width - 1) / width);
  for (i64 tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
    const i64 top = tile % tiles_down * height;
    const i64 left = tile / tiles_down * width;
    const i32 count = (i32)smaller(cols - left, (i64)width) * height;
    for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) {
      const i64 row = top + (k & (height - 1));
      const i64 col = left + (k >> height_bits);
      if (row < rows) {
        const i64 source = row * from_down + col * from_across;
        const i64 target = row * to_down + col * to_across;
        to[target] = from[source];
        if (words == 2) to[target + 1] = from[source + 1];
      }
    }
  }
}

FUNCTION void repeat(Group group, i64 n, i32 words, index_t low, index_t high, GLOBAL index_t* x, i64 stride) {
  FOR_EACH(i, n) {
    x[i * stride] = low;
    if (words == 2) x[i * stride + 1] = high;
  }
}

// The value is (first, second), unless on_device points to it.
KERNEL(fill_words, VALUE(i64, n) VALUE(i32, words) VALUE(index_t, first) VALUE(index_t, second) IN(index_t, on_device)
                   OUT(index_t, x) VALUE(i64, stride)) {
  const index_t low = on_device ? on_device[0] : first;
  const index_t high = on_device ? on_device[words - 1] : second;
  if (stride != words) {
    repeat(group, n, words, low, high, x, stride);
  } else if (low == high) {
    repeat(group, n * words, 1, low, high, x, 1);
  } else {
    repeat(group, n, 2, low, high, x, 2);
  }
}
