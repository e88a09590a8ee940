#include <gtest/gtest.h>

#include "support/environment.hpp"

// It does not open the driver: some tests start the program afresh, to see discovery fail.
int main(int argc, char** argv) {
  const gabbro::test::ScopedVariable driver("GABBRO_CUDA_DRIVER", GABBRO_EMULATOR_PATH);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
