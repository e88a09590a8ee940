// What a comparison on the card leaves for the host.
#pragma once

#include <cstdint>

namespace gabbro::test {

struct Findings {
  static constexpr unsigned most_examples = 4;

  struct Example {
    std::uint64_t input;
    std::uint64_t ours;
    std::uint64_t theirs;
  };

  unsigned long long groups;  // That ran.
  unsigned long long mismatches;
  Example examples[most_examples];  // NOLINT(modernize-avoid-c-arrays): device code indexes it
};

}  // namespace gabbro::test
