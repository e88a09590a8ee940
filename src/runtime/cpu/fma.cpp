// fma and fmaf for mingw-w64, whose own round several times. Compensated sums rest on a single rounding. Code that is
// compiled for AVX2 has the instruction, and does not come here.
#if defined(__MINGW32__) && defined(__x86_64__)

#include <array>
#include <bit>
#include <cstdint>

namespace {

__extension__ using Quad = __float128;

// The product is exact in Wide, and the sum is rounded to odd there, after which narrowing rounds as if once (Boldo and
// Melquiond 2008).
template <class Wide, class Real>
Real fused(Real a, Real b, Real c) {
  const Wide product = static_cast<Wide>(a) * b;
  const Wide sum = product + c;
  const Wide taken = sum - product;
  const Wide error = (product - (sum - taken)) + (c - taken);
  if (!(error < 0 || error > 0)) return static_cast<Real>(sum);  // Exact, or not finite.

  auto words = std::bit_cast<std::array<std::uint64_t, sizeof(Wide) / 8>>(sum);
  const bool overshot = (error < 0) != (sum < 0);
  if (overshot && words.front()-- == 0 && words.size() > 1) --words.back();
  words.front() |= 1;
  return static_cast<Real>(std::bit_cast<Wide>(words));
}

}  // namespace

extern "C" double fma(double a, double b, double c) noexcept { return fused<Quad>(a, b, c); }
extern "C" float fmaf(float a, float b, float c) noexcept { return fused<double>(a, b, c); }

#endif
