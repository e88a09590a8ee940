// Finds one problem's band, and checks its widths. The including file includes band_shape.h and batch.cl.

// Element (i, j) of A lies origin + i * down + j * across elements after the first of its storage.
typedef struct {
  i32 fault;
  i64 origin;
  i64 down;
  i64 across;
  i32 rows;
  i32 cols;
  i32 lower;
  i32 upper;
} Band;

// A has n columns.
FUNCTION Band locate_band(i64 problem, Located storage, i32 n, BandShape shape, GLOBAL const i32* each_lower,
                          GLOBAL const i32* each_upper, GLOBAL const i32* each_rows) {
  Band band;
  band.lower = each_lower ? each_lower[problem] : shape.lower;
  band.upper = each_upper ? each_upper[problem] : shape.upper;
  band.rows = each_rows ? each_rows[problem] : shape.rows;
  band.cols = n;
  band.fault = misfit(storage, storage.rows, n);
  if ((u32)band.lower > (u32)shape.lower || (u32)band.upper > (u32)shape.upper || (u32)band.rows > (u32)shape.rows) {
    band.fault = BAD_SIZE;
    band.lower = band.upper = band.rows = 0;
  }
  if (shape.rectangular == 0) band.rows = n;
  if (band.rows > 0 && n > 0 && storage.rows <= 2 * (i64)band.lower + band.upper) {
    band.fault = first_fault(band.fault, MISMATCH);
  }
  band.origin = ((i64)band.lower + band.upper) * storage.row_stride;
  band.down = storage.row_stride;
  band.across = storage.col_stride - storage.row_stride;
  return band;
}

#define LOCATE_BAND(problem, storage, n) locate_band(problem, storage, n, shape, each_lower, each_upper, each_rows)
