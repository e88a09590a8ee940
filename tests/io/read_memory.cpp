// gabbro-read-memory float|double sorted|scattered|symmetric
// Reading a file onto a CPU queue must raise the process's peak resident memory by less than 3 times the CSR.
#include <sys/resource.h>

#include <gabbro/io.hpp>
#include <iostream>

#include "support/scratch.hpp"

namespace {

using gabbro::Index;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool sanitized = true;
#elif defined(__has_feature)
// NOLINTNEXTLINE(misc-redundant-expression): both are 0 in a plain build
constexpr bool sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#else
constexpr bool sanitized = false;
#endif

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024;
}

// A band that wraps around, so that no entry meets its mirror image.
void write_band(const std::string& path, const std::string& layout) {
  constexpr Index order = 200000;
  const Index entries = order * (layout == "symmetric" ? 8 : 16);
  const Index step = layout == "sorted" ? 1 : 1000003;
  std::ofstream file(path);
  file << "%%MatrixMarket matrix coordinate real " << (layout == "symmetric" ? "symmetric\n" : "general\n");
  file << order << ' ' << order << ' ' << entries << '\n';
  for (Index line = 0; line < entries; ++line) {
    const Index k = line * step % entries;
    const Index row = k / (entries / order);
    file << row + 1 << ' ' << (row + k % (entries / order)) % order + 1 << " -0.12345678901234567\n";
  }
}

template <class T>
double peak_over_csr(const std::string& path) {
  const gabbro::Queue queue("cpu");
  const double before = peak_bytes();
  const auto a = gabbro::read_sparse<T>(queue, path, {}, {.threads = 16});
  return (peak_bytes() - before) / static_cast<double>(a.nnz() * (4 + Index{sizeof(T)}) + (a.rows() + 1) * 4);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("give the type and the layout");
  if (sanitized) {
    std::cout << "Skipped: a sanitizer's own memory would be counted\n";
    return 77;
  }
  const gabbro::test::Scratch scratch;
  const std::string path = scratch.path("band.mtx");
  write_band(path, argv[2]);
  const double ratio = std::string(argv[1]) == "float" ? peak_over_csr<float>(path) : peak_over_csr<double>(path);
  std::cout << "The peak rose by " << ratio << " times the CSR\n";
  return ratio > 0.5 && ratio < 3 ? 0 : 1;  // Less than the result itself would be no measurement.
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
