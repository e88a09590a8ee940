// A matrix of any strides as a kernel's parameters. PASS_STRIDED fills them in on the host.
#define STRIDED_IN(name) IN(scalar, name) VALUE(i64, name##_down) VALUE(i64, name##_across)
#define STRIDED_OUT(name) OUT(scalar, name) VALUE(i64, name##_down) VALUE(i64, name##_across)
#define PASS_STRIDED(name, view) \
  .name = (view).data(), .name##_down = (view).row_stride(), .name##_across = (view).col_stride()
#define ELEMENT(name, i, j) name[(i) * name##_down + (j) * name##_across]

// Deals the columns to the groups. Where there are more groups than columns, several share each.
#define FOR_EACH_ELEMENT(i, j, rows, cols)                                                                 \
  for (i64 j = GROUP_ID % (cols), sharers = (GROUP_COUNT - j + (cols) - 1) / (cols); j < (cols); j += GROUP_COUNT) \
  FOR_EACH_IN_PART(i, rows, GROUP_ID / (cols), sharers)
