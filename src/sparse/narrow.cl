KERNEL(narrow_indices, VALUE(i64, n) IN(i64, wide) OUT(i32, narrow)) {
  FOR_EACH(k, n) narrow[k] = (i32)wide[k];
}
