// The patterns of sums and of permuted matrices. A thread has one entry, so long rows cost no more than short ones.
#include "sparse/search.cl"

// For each entry of B: where it is or would be among A's, and 1 if A lacks it.
KERNEL(locate_in_other, VALUE(i64, b_nnz) IN(index_t, b_rows) IN(index_t, b_columns) IN(index_t, a_offsets)
                        IN(index_t, a_columns) OUT(index_t, places) OUT(index_t, lacking)) {
  FOR_EACH(k, b_nnz) {
    const i64 end = a_offsets[b_rows[k] + 1];
    const i64 place = first_at_least(a_columns, a_offsets[b_rows[k]], end, b_columns[k]);
    places[k] = (index_t)place;
    lacking[k] = place < end && a_columns[place] == b_columns[k] ? 0 : 1;
  }
}

// `added` holds the prefix sums of `lacking`. Before an entry of the union come A's earlier ones and B's added ones.
KERNEL(merge_entries, VALUE(i64, rows) VALUE(i64, a_nnz) IN(index_t, a_offsets) IN(index_t, a_rows)
                      IN(index_t, a_columns) VALUE(i64, b_nnz) IN(index_t, b_offsets) IN(index_t, b_columns)
                      IN(index_t, places) IN(index_t, added) OUT(index_t, offsets) OUT(index_t, columns)
                      OUT(index_t, from_a) OUT(index_t, from_b)) {
  FOR_EACH(row, rows + 1) offsets[row] = a_offsets[row] + added[b_offsets[row]];
  FOR_EACH(k, a_nnz) {
    const i64 end = b_offsets[a_rows[k] + 1];
    const i64 in_b = first_at_least(b_columns, b_offsets[a_rows[k]], end, a_columns[k]);
    const i64 to = k + added[in_b];
    columns[to] = a_columns[k];
    from_a[to] = (index_t)k;
    from_b[to] = in_b < end && b_columns[in_b] == a_columns[k] ? (index_t)in_b : -1;
  }
  FOR_EACH(k, b_nnz) {
    if (added[k + 1] != added[k]) {
      const i64 to = places[k] + added[k];
      columns[to] = b_columns[k];
      from_a[to] = -1;
      from_b[to] = (index_t)k;
    }
  }
}

// The order is in range, and `visits` starts as zeros.
KERNEL(invert_order, VALUE(i64, n) IN(index_t, order) OUT(i32, visits) OUT(index_t, inverse) OUT(i32, repeated)) {
  FOR_EACH(k, n) {
    if (atomic_add_i32(visits + order[k], 1) == 0) {
      inverse[order[k]] = (index_t)k;
    } else {
      raise_flag(repeated);
    }
  }
}
