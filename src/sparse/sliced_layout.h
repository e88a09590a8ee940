// Sliced ELLPACK. A slice is SLICE_ROWS neighbouring rows, and has a run of slots. A slot holds one value for each of
// those rows, side by side; a row that has no entry for it has a zero there, which is never multiplied by x.
#ifndef GABBRO_SPARSE_SLICED_LAYOUT_H
#define GABBRO_SPARSE_SLICED_LAYOUT_H

// NOLINTBEGIN(modernize-macro-to-enum): the same types in OpenCL C and C++
#define SLICE_ROWS 32

// How a value's column is stored.
#define BY_COLUMNS 0  // An i32 beside each value; NO_COLUMN for none.
#define BY_DELTAS 1   // An i16 beside each value, column - row; NO_DELTA for none.
#define BY_DIAGONALS \
  2  // Two i32 for each slot: the column - row that its values share, and a bit for each that is there.

#define NO_COLUMN (-1)
#define NO_DELTA (-32768)
#define LARGEST_DELTA 32767
// NOLINTEND(modernize-macro-to-enum)

#endif
