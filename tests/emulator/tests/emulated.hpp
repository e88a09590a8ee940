// The fixture of the tests that run only on the emulator.
#pragma once

#include <array>
#include <vector>

#include "emulator/hooks.hpp"
#include "emulator/tests/probes.hpp"
#include "runtime/backends.hpp"
#include "runtime/kernel.hpp"
#include "support/cuda_driver.hpp"
#include "support/fixture.hpp"

namespace gabbro::test {

// The emulator looks at no more of an image than this.
inline constexpr std::array<unsigned char, 4> fat_binary_magic{0x50, 0xed, 0x55, 0xba};
inline constexpr impl::KernelFamily probe_family{"probe", {}, fat_binary_magic};

constexpr impl::KernelId probe(const char* name) { return {&probe_family, name, {}, true}; }

class Emulated : public testing::Test {
 protected:
  void TearDown() override {
    DRIVER(gabbro_emulator_recover)();
    for (void* handle : allocations_) device.release(handle);
  }

  gabbro_address allocate(Index bytes) { return {&device, allocations_.emplace_back(device.allocate(bytes)), 0}; }

  // Launches a probe, and returns its output: an int for each thread.
  std::vector<int> run(const impl::KernelId& kernel, const impl::Grid& grid, int option = 0) {
    const Index bytes = grid.groups * grid.threads * Index{sizeof(int)};
    const gabbro_address out = allocate(bytes);
    const gabbro_address counter = allocate(sizeof(unsigned));
    stream->zero(counter, sizeof(unsigned));

    const ProbeArguments arguments{static_cast<int*>(out.handle), static_cast<unsigned*>(counter.handle), option};
    const std::array described{impl::KernelArgument{impl::KernelArgument::Kind::value, &arguments, sizeof arguments}};
    stream->launch({kernel, grid, described, {}});
    stream->finish();

    std::vector<int> result(static_cast<std::size_t>(grid.groups * grid.threads));
    stream->download(out, result.data(), bytes);
    stream->finish();
    return result;
  }

  impl::Device& device = *impl::discover_cuda().devices.at(0);
  std::unique_ptr<impl::Stream> stream = device.create_stream(0);

 private:
  std::vector<void*> allocations_;
};

}  // namespace gabbro::test
