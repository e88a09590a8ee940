// Arrays of indices of either width: of each pair of pointers, one is null.

FUNCTION i64 index_at(GLOBAL const i32* narrow, GLOBAL const i64* wide, i64 place) {
  return wide ? wide[place] : narrow[place];
}

// A negative index is padding, and stays as it is.
KERNEL(map_each, VALUE(i64, n) IN(i32, narrow) IN(i64, wide) VALUE(i64, stride) VALUE(i64, factor) VALUE(i64, divisor)
                 VALUE(i64, shift) OUT(i32, narrow_to) OUT(i64, wide_to) VALUE(i64, to_stride)) {
  FOR_EACH(k, n) {
    i64 index = index_at(narrow, wide, k * stride);
    if (index >= 0) index = (divisor > 1 ? index / divisor : index * factor) + shift;
    if (wide_to) {
      wide_to[k * to_stride] = index;
    } else {
      narrow_to[k * to_stride] = (i32)index;
    }
  }
}

// Indices lie from `low` to `high`. With a step they are offsets, which rise from one to the other by its multiples.
KERNEL(find_fault, VALUE(i64, n) IN(i32, narrow) IN(i64, wide) VALUE(i64, stride) VALUE(i64, low) VALUE(i64, high)
                   VALUE(i32, padded) VALUE(i64, step) OUT(i32, found)) {
  FOR_EACH(k, n) {
    const i64 index = index_at(narrow, wide, k * stride);
    bool valid = (index >= low && index <= high) || (padded != 0 && index == -1);
    if (valid && step > 0) {
      valid = k == 0 ? index == low : index >= index_at(narrow, wide, (k - 1) * stride);
      valid = valid && (index - low) % step == 0 && (k < n - 1 || index == high);
    }
    if (!valid) raise_flag(found);
  }
}
