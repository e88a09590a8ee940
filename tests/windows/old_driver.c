/* A CUDA driver that is too old: all it can tell is its version, 9.2. */

/* NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): the driver exports it by this name */
int cuDriverGetVersion(int* version) {
  *version = 9020;
  return 0;
}
