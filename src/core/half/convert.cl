// Converts, copies and fills arrays that have 16-bit elements on at least one side. Memory bounds it. A side is given
// by its elements' bytes, and by whether they are bfloat16. Strides count elements.
#include "core/half/bits.cl"

enum { tile_bits = 11, in_flight = GROUP_SIZE == 1 ? 1 : 8 };

// Without fp64. A subnormal float's leading bit is found by converting its fraction.
FUNCTION u64 double_bits(u32 bits) {
  const u32 size = bits & 0x7fffffffU;
  const bool subnormal = size < 0x800000U;
  const u64 moved = (u64)(subnormal ? bits_of((float)(i32)size) : size) << 29;
  const u64 finite = size == 0 ? 0 : moved + ((u64)(subnormal ? 896 - 149 : 896) << 52);
  const u64 special = moved | (u64)(size > 0x7f800000U ? 0x7ff8 : 0x7ff0) << 48;
  return (u64)(bits >> 31) << 63 | (size >= 0x7f800000U ? special : finite);
}

FUNCTION u32 read_element(GLOBAL const u8* from, i64 at, i32 bytes) {
  if (bytes == 2) return ((GLOBAL const u16*)from)[at];
  return bytes == 4 ? ((GLOBAL const u32*)from)[at] : shortened(((GLOBAL const u64*)from)[at]);
}

FUNCTION void write_element(u32 bits, i32 from_bytes, i32 from_bfloat, GLOBAL u8* to, i64 at, i32 to_bytes,
                            i32 to_bfloat, i32 rounding) {
  const u32 wide = from_bytes == 2 ? widened_bits(bits, from_bfloat) : bits;
  if (to_bytes == 2) {
    const bool is_copy = from_bytes == 2 && from_bfloat == to_bfloat;
    ((GLOBAL u16*)to)[at] = (u16)(is_copy ? bits : narrowed_bits(wide, from_bytes == 8, to_bfloat, rounding));
  } else if (to_bytes == 4) {
    ((GLOBAL u32*)to)[at] = wide;
  } else {
    ((GLOBAL u64*)to)[at] = double_bits(wide);
  }
}

// Contiguous elements. The callers give constant types, so that each pair gets code of its own.
FUNCTION void convert_run(i32 length, GLOBAL const u8* from, i32 from_bytes, i32 from_bfloat, GLOBAL u8* to,
                          i32 to_bytes, i32 to_bfloat, i32 rounding) {
  for (i32 first = THREAD_ID; first < length; first += in_flight * GROUP_SIZE) {
    u32 held[in_flight];
    UNROLL
    for (i32 k = 0; k < in_flight; ++k) {
      const i32 i = first + k * GROUP_SIZE;
      held[k] = k == 0 || i < length ? read_element(from, i, from_bytes) : 0;
    }
    UNROLL
    for (i32 k = 0; k < in_flight; ++k) {
      const i32 i = first + k * GROUP_SIZE;
      if (k == 0 || i < length) write_element(held[k], from_bytes, from_bfloat, to, i, to_bytes, to_bfloat, rounding);
    }
  }
}

// A group takes a tile of 2^height_bits rows and `width` columns at a time.
KERNEL(convert_tiles, VALUE(i64, rows) VALUE(i64, cols) VALUE(i32, height_bits) VALUE(i32, width) VALUE(i32, rounding)
                      IN(u8, from) VALUE(i32, from_bytes) VALUE(i32, from_bfloat)
                      VALUE(i64, from_down) VALUE(i64, from_across)
                      OUT(u8, to) VALUE(i32, to_bytes) VALUE(i32, to_bfloat)
                      VALUE(i64, to_down) VALUE(i64, to_across)) {
  const i64 tiles_down = ((rows - 1) >> height_bits) + 1;
  const i64 tiles = tiles_down * ((cols - 1) / width + 1);
  const bool runs = width == 1 && from_down == 1 && to_down == 1 && from_bytes + to_bytes == 6;
  for (i64 tile = GROUP_ID; tile < tiles; tile += GROUP_COUNT) {
    const i64 band = tile < tiles_down ? 0 : tile / tiles_down;
    const i64 top = (tile - band * tiles_down) << height_bits;
    const i64 left = band * width;
    const i32 height = (i32)smaller(rows - top, (i64)1 << height_bits);
    GLOBAL const u8* const source = from + (top * from_down + left * from_across) * from_bytes;
    GLOBAL u8* const target = to + (top * to_down + left * to_across) * to_bytes;
    if (!runs) {
      const i32 count = (i32)smaller(cols - left, (i64)width) << height_bits;
      for (i32 k = THREAD_ID; k < count; k += GROUP_SIZE) {
        const i32 row = k & ((1 << height_bits) - 1);
        const i32 col = k >> height_bits;
        if (row >= height) continue;
        write_element(read_element(source, row * from_down + col * from_across, from_bytes), from_bytes, from_bfloat,
                      target, row * to_down + col * to_across, to_bytes, to_bfloat, rounding);
      }
    } else if (to_bytes == 2) {
      convert_run(height, source, 4, 0, target, 2, to_bfloat, rounding);
    } else if (from_bfloat != 0) {
      convert_run(height, source, 2, 1, target, 4, 0, rounding);
    } else {
      convert_run(height, source, 2, 0, target, 4, 0, rounding);
    }
  }
}

KERNEL(fill_halves, VALUE(i64, n) VALUE(u32, value) IN(u16, on_device) OUT(u16, x) VALUE(i64, stride)) {
  const u16 bits = on_device ? *on_device : (u16)value;
  FOR_EACH(i, n) x[i * stride] = bits;
}
