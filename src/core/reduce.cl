// Reproducible sums over a launch. Each group leaves a partial sum, and whichever kernel needs the total adds those
// up again, in the same order in every group. So there are no atomics, and no launch of its own.
// Every thread of a group must reach each call.

FUNCTION scalar group_sum(Group group, scalar value) {
  group_sums(group, &value, 1);
  return value;
}

// Stores the sum of the threads' values as this group's partial.
FUNCTION void leave_partial(Group group, scalar value, GLOBAL scalar* partials) {
  const scalar total = group_sum(group, value);
  if (THREAD_ID == 0) partials[GROUP_ID] = total;
}

// This thread's share of the partials, to be passed to group_sums.
FUNCTION scalar gather_partials(GLOBAL const scalar* partials, i32 count) {
  scalar sum = ZERO;
  for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) sum += partials[k];
  return sum;
}

FUNCTION scalar total_of_partials(Group group, GLOBAL const scalar* partials, i32 count) {
  return group_sum(group, gather_partials(partials, count));
}
