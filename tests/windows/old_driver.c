/* A CUDA driver that is too old: all it can tell is its version, 9.2. */

/* NOLINTNEXTLINE(readability-identifier-naming): the driver's name for it */
int cuDriverGetVersion(int* version) {
  *version = 9020;
  return 0;
}
