// A matrix's values from its inputs, through a ValueMap. One thread per stored entry.

KERNEL(permute_values, VALUE(i64, nnz) IN(index_t, source) IN(scalar, inputs) VALUE(i64, stride) OUT(scalar, values)) {
  FOR_EACH(k, nnz) values[k] = inputs[source[k] * stride];
}

// A sum starts from its first term rather than from zero, so that a lone input keeps every bit.
KERNEL(sum_duplicates, VALUE(i64, nnz) IN(index_t, starts) IN(index_t, source) IN(scalar, inputs) VALUE(i64, stride)
                       OUT(scalar, values)) {
  FOR_EACH(k, nnz) {
    const index_t end = starts[k + 1];
    index_t s = starts[k];
    scalar sum = inputs[source[s] * stride];
    while (++s < end) sum += inputs[source[s] * stride];
    values[k] = sum;
  }
}
