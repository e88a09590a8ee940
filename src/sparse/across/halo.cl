// Packs the elements that other ranks need, whatever their type. A thread per word.
KERNEL(pack_elements, VALUE(i64, n) VALUE(i32, words) IN(i32, places) IN(u32, from) OUT(u32, to)) {
  FOR_EACH(k, n) to[k] = from[(i64)places[k / words] * words + k % words];
}
