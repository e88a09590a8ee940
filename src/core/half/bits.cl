// Half and bfloat16 as bits. It takes only integer operations, so every device gives the same results, whatever it does
// with subnormal floats. There are no branches, so that the CPU's loops vectorise.

// As gabbro/half.h has them.
enum { round_nearest, round_up, round_down, round_toward_zero };

#if defined(__CUDACC__)
FUNCTION u32 bits_of(float value) { return __float_as_uint(value); }
FUNCTION float float_of(u32 bits) { return __uint_as_float(bits); }
#elif defined(__cplusplus)
FUNCTION u32 bits_of(float value) { return std::bit_cast<u32>(value); }
FUNCTION float float_of(u32 bits) { return std::bit_cast<float>(bits); }
#else
FUNCTION u32 bits_of(float value) { return as_uint(value); }
FUNCTION float float_of(u32 bits) { return as_float(bits); }
#endif

// The bits of the same number as a float. A subnormal half is a whole number times 2^-24, and a normal float.
FUNCTION u32 widened_bits(u32 bits, i32 bfloat) {
  const i32 size = (i32)(bits & 0x7fffU);
  const u32 finite = size < 0x400 ? bits_of((float)size * 0x1p-24F) : ((u32)size << 13) + (112U << 23);
  const u32 number = (bits & 0x8000U) << 16 | (size == 0x7c00 ? 0x7f800000U : finite);
  const u32 of_half = size > 0x7c00 ? 0x7fffffffU : number;
  return bfloat != 0 ? bits << 16 : of_half;
}

// A double's upper word, whose last bit also says whether any below is set. That rounds to 16 bits as the whole does.
FUNCTION u32 shortened(u64 bits) { return (u32)(bits >> 32) | ((u32)bits != 0 ? 1U : 0U); }

// Rounds the bits of a float or of a shortened double.
FUNCTION u32 narrowed_bits(u32 bits, bool of_double, i32 bfloat, i32 rounding) {
  const i32 fraction_bits = of_double ? 20 : 23;
  const i32 kept_bits = bfloat != 0 ? 7 : 10;
  const i32 source_infinity = of_double ? 0x7ff00000 : 0x7f800000;
  const u32 infinity = bfloat != 0 ? 0x7f80U : 0x7c00U;
  const i32 least_normal = (of_double ? 1023 : 127) - (bfloat != 0 ? 126 : 14);  // As the source's exponent.

  // With the exponent in place above the fraction, a carry goes where it belongs.
  const i32 size = (i32)(bits & 0x7fffffffU);
  const u32 sign = (bits >> 16) & 0x8000U;
  const i32 exponent = smaller(larger(size >> fraction_bits, 1), least_normal);
  const u32 value = (u32)(size - ((exponent - 1) << fraction_bits));
  const i32 dropped = smaller(fraction_bits - kept_bits + least_normal - exponent, 26);
  const u32 all_dropped = (1U << dropped) - 1;
  const bool away = rounding == (sign != 0 ? (i32)round_down : (i32)round_up);
  const u32 directed = away ? all_dropped : 0;
  const u32 push = rounding == round_nearest ? (all_dropped >> 1) + ((value >> dropped) & 1) : directed;
  const u32 limit = rounding == round_nearest || away || size == source_infinity ? infinity : infinity - 1;
  const u32 number = sign | smaller((value + push) >> dropped, limit);

  const u32 payload = ((u32)size >> (fraction_bits - kept_bits)) & 0x7fffU;
  const u32 not_a_number = of_double ? sign | infinity | 1U << (kept_bits - 1) | payload : 0x7fffU;
  return size > source_infinity ? not_a_number : number;
}

// For arithmetic. Every CUDA card has instructions that give the same bits.
FUNCTION float widened(u16 bits, i32 bfloat) {
#ifdef __CUDA_ARCH__
  float of_half;
  asm("cvt.f32.f16 %0, %1;" : "=f"(of_half) : "h"(bits));
  return bfloat != 0 ? float_of((u32)bits << 16) : of_half;
#else
  return float_of(widened_bits(bits, bfloat));
#endif
}

FUNCTION u16 nearest(float value, i32 bfloat) {
#ifdef __CUDA_ARCH__
  u16 as_half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(as_half) : "f"(value));
#if __CUDA_ARCH__ >= 800
  u16 as_bfloat;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(as_bfloat) : "f"(value));
#else
  const u16 as_bfloat = (u16)narrowed_bits(bits_of(value), false, 1, round_nearest);
#endif
  return bfloat != 0 ? as_bfloat : as_half;
#else
  return (u16)narrowed_bits(bits_of(value), false, bfloat, round_nearest);
#endif
}
