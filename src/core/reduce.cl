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

FUNCTION void leave_two_partials(Group group, scalar first, GLOBAL scalar* first_partials, scalar second,
                                 GLOBAL scalar* second_partials) {
  scalar totals[2] = {first, second};
  group_sums(group, totals, 2);
  if (THREAD_ID == 0) {
    first_partials[GROUP_ID] = totals[0];
    second_partials[GROUP_ID] = totals[1];
  }
}

FUNCTION void totals_of_two_partials(Group group, GLOBAL const scalar* first, GLOBAL const scalar* second, i32 count,
                                     scalar* totals) {
  totals[0] = gather_partials(first, count);
  totals[1] = gather_partials(second, count);
  group_sums(group, totals, 2);
}
