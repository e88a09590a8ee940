// The fixture of the conformance tests that call the CUDA driver themselves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/cuda_driver.hpp"
#include "support/fixture.hpp"

namespace gabbro::test {

class OnCuda : public testing::Test {
 protected:
  void SetUp() override {
    const DeviceInfo device = shared_queue().device();
    if (device.backend != Backend::cuda) GTEST_SKIP() << device.id << " is not a CUDA device";
    ordinal = std::stoi(device.id.substr(device.id.find(':') + 1));
    own_.emplace(ordinal);
    stream = own_->get();
  }

  [[nodiscard]] Queue adopt() const { return Queue::adopt_cuda(stream, ordinal); }

  // Small whole numbers, whose sums and products are exact in any order.
  std::vector<double> whole_numbers(Index size) {
    std::vector<double> values(static_cast<std::size_t>(size));
    for (double& value : values) value = static_cast<double>(rng_() % 19) - 9;
    return values;
  }

  int ordinal = 0;
  CUstream stream = nullptr;

 private:
  std::optional<OwnStream> own_;
  std::mt19937_64 rng_{20261225};
};

}  // namespace gabbro::test
