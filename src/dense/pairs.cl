// The blocks of LDL^T's D.

// Of the block that starts at k; 0 if k is the second of a pair. Couplings may be null.
FUNCTION i32 order_of_block(GLOBAL const scalar* couplings, i64 n, i64 k) {
  if (!couplings) return 1;
  if (k > 0 && !is_zero(couplings[k - 1])) return 0;
  return k + 1 < n && !is_zero(couplings[k]) ? 2 : 1;
}
