// A walk over a region of a matrix (blas/region.hpp), down its columns. A group takes a tile at a time, with `lanes`
// threads for each column. A thread takes a run of elements at once, so that several loads are in flight.

enum { run_length = GROUP_SIZE == 1 ? 1 : 4 };

#define TILES \
  VALUE(i64, rows) VALUE(i64, cols) VALUE(i64, least) VALUE(i64, most) \
  VALUE(i32, height) VALUE(i32, width) VALUE(i32, lanes)

#define LANES (GROUP_SIZE == 1 ? 1 : lanes)

#define FOR_EACH_RUN(j)                                                                                          \
  for (i64 tile = GROUP_ID, tiles_down = (rows + height - 1) / height; tile / tiles_down * width < cols;         \
       tile += GROUP_COUNT)                                                                                      \
    for (i64 top = tile % tiles_down * height, bottom = smaller(top + height, rows),                             \
             left = tile / tiles_down * width, j = left + THREAD_ID / LANES;                                     \
         j < smaller(left + width, cols); j += GROUP_SIZE / LANES)                                               \
      for (i64 run_start = larger(top, j + least) + THREAD_ID % LANES, run_end = smaller(bottom, j + most + 1);  \
           run_start < run_end; run_start += (i64)run_length * LANES)

// Element k of the run lies in row i.
#define FOR_EACH_IN_RUN(k, i)                                                   \
  UNROLL                                                                        \
  for (i64 k = 0, i = run_start; k < run_length; ++k, i += LANES)               \
    if (run_length == 1 || i < run_end)
