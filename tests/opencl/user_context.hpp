// What a program that uses OpenCL itself would have.
#pragma once

#include <memory>
#include <type_traits>

#include "mock_loader.hpp"
#include "support/fixture.hpp"

namespace gabbro::test {

using Floats = std::vector<float>;

template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

class UserContext {
 public:
  // Of the first two devices. Gabbro has to build its programs anew in it.
  UserContext()
      : context_(clCreateContext(nullptr, 2, mock_devices().data(), nullptr, nullptr, nullptr), clReleaseContext) {}

  [[nodiscard]] cl_context get() const { return context_.get(); }

  [[nodiscard]] Shared<cl_command_queue> queue(cl_command_queue_properties properties = 0, int device = 0) const {
    return {clCreateCommandQueue(get(), mock_devices().at(device), properties, nullptr), clReleaseCommandQueue};
  }

  [[nodiscard]] Queue adopted(int device = 0) const { return Queue::adopt_opencl(queue(0, device).get()); }

  [[nodiscard]] Shared<cl_mem> buffer(Floats values) const {
    return {clCreateBuffer(get(), CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data(), nullptr),
            clReleaseMemObject};
  }

 private:
  Shared<cl_context> context_;
};

// Runs one kernel of one small program.
inline bool fills(const Queue& queue) { return Vector<float>(queue, 100, 3).to_host() == Floats(100, 3); }

class Mocked : public testing::Test {
 protected:
  void SetUp() override { mock() = {}; }
};

}  // namespace gabbro::test
