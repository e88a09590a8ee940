// Bits that look random and depend only on the number. No two numbers give the same.
FUNCTION u32 scrambled(u32 number) {
  number = (number ^ (number >> 16)) * 0x7feb352dU;
  number = (number ^ (number >> 15)) * 0x846ca68bU;
  return number ^ (number >> 16);
}
