// A GPU reaches its bandwidth only with several loads in flight per thread, so a thread takes a batch of elements in
// each round, GROUP_SIZE apart. On the CPU a batch is one element, which leaves a plain loop to vectorise.
//
//   FOR_EACH(turn, turns_for(n, batch)) ... position(turn, k, batch), for each k < batch

enum { batch_bytes = 32, batch = GROUP_SIZE == 1 ? 1 : batch_bytes / (i32)sizeof(scalar) };

FUNCTION i64 turns_for(i64 n, i64 per_turn) {
  return (n + per_turn * GROUP_SIZE - 1) / (per_turn * GROUP_SIZE) * GROUP_SIZE;
}

FUNCTION i64 position(i64 turn, i64 k, i64 per_turn) {
  return (turn - THREAD_ID) * per_turn + k * GROUP_SIZE + THREAD_ID;
}

// The last batches reach beyond the end, where they read zeros and write nothing.
FUNCTION void load_batch(i64 turn, i64 n, GLOBAL const scalar* x, i64 stride, scalar* values) {
  UNROLL
  for (i32 k = 0; k < batch; ++k) {
    const i64 i = position(turn, k, batch);
    values[k] = GROUP_SIZE == 1 || i < n ? x[i * stride] : ZERO;
  }
}

FUNCTION void store_batch(i64 turn, i64 n, GLOBAL scalar* x, i64 stride, const scalar* values) {
  UNROLL
  for (i32 k = 0; k < batch; ++k) {
    const i64 i = position(turn, k, batch);
    if (GROUP_SIZE == 1 || i < n) x[i * stride] = values[k];
  }
}
