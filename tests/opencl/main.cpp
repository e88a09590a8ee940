#include <gtest/gtest.h>

#include <iostream>

#include "mock_loader.hpp"
#include "support/environment.hpp"

int main(int argc, char** argv) {
  using gabbro::test::ScopedVariable;
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);

  const ScopedVariable four_devices("POCL_DEVICES", "pthread pthread pthread pthread");
  const ScopedVariable loader("GABBRO_OPENCL_LOADER", MOCK_LOADER);
  const ScopedVariable no_cuda("GABBRO_CUDA_DRIVER", MOCK_LOADER ".absent");
  if (gabbro::test::mock_devices().empty()) {
    std::cout << "Skipped: these tests need a PoCL older than 5\n";
    return skipped;
  }
  return RUN_ALL_TESTS();
}
