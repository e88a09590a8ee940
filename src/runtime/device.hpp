// What every back end implements. Failures are Errors that name the device, the cause and a remedy.
#pragma once

#include <functional>
#include <gabbro/view.hpp>
#include <memory>
#include <string>
#include <vector>

#include "runtime/kernel.hpp"

// The C API's opaque device is the base of the real one.
struct gabbro_device {};

namespace gabbro::impl {

struct DeviceTraits {
  Backend backend = Backend::cpu;
  std::string id;
  std::string name;
  std::string unusable;  // Why no queue can be made on it; empty if one can.
  bool fp64 = true;
  bool flushes_floats = false;  // It may read denormal floats as zero.
  bool is_processor = false;    // The host's own processor, through whichever back end.
  Index memory_bytes = 0;
  Index max_alloc_bytes = 0;
  int compute_units = 1;
  int clock_mhz = 0;
  int group_size = 1;      // Threads in a portable kernel's group: a power of two, at most 256.
  Index shared_bytes = 0;  // The most that one group's Grid::shared_bytes may be.
  int architecture = 0;    // CUDA's compute capability, 90 for 9.0.
  bool cooperative = false;
  bool integrated = false;  // A GPU that shares the host's memory.
};

class Device;

// A point in a stream.
class Marker {
 public:
  virtual ~Marker() = default;
  [[nodiscard]] virtual const Device& device() const = 0;
  virtual void finish() const = 0;
  [[nodiscard]] virtual double seconds_since(const Marker& start) const = 0;
};

// An in-order sequence of work. Only finish() waits: host memory given to a copy is in use until then.
class Stream {
 public:
  virtual ~Stream() = default;

  virtual void upload(const void* from, gabbro_address to, Index bytes) = 0;
  virtual void download(gabbro_address from, void* to, Index bytes) = 0;
  virtual void copy(gabbro_address from, gabbro_address to, Index bytes) = 0;
  virtual void zero(gabbro_address to, Index bytes) = 0;
  virtual void launch(const Launch& launch) = 0;
  virtual void finish() = 0;

  // How many groups of this shape the whole device runs at once; an estimate, except on CUDA. On the CPU, its threads.
  [[nodiscard]] virtual Index resident_groups(const KernelId& kernel, const Grid& shape) = 0;

  [[nodiscard]] virtual std::unique_ptr<Marker> record() = 0;
  virtual void wait(const Marker& marker) = 0;  // The marker is of this device.
  [[nodiscard]] virtual void* native() const = 0;

  // While a graph is being captured, takes over memory from Device::allocate, frees it once the graph is gone, and
  // returns true.
  virtual bool give_to_graph(void* /*handle*/) noexcept { return false; }
  [[nodiscard]] virtual bool capturing() const noexcept { return false; }
};

struct PinnedBlock {
  void* host = nullptr;
  void* token = nullptr;  // Whatever else the back end needs to release it.
};

// Safe to use from several threads.
class Device : public gabbro_device {
 public:
  explicit Device(DeviceTraits traits) : traits_(std::move(traits)) {}
  virtual ~Device() = default;

  [[nodiscard]] const DeviceTraits& traits() const { return traits_; }
  [[nodiscard]] std::string label() const { return traits_.id + " (" + traits_.name + ")"; }

  // `threads` is for the CPU, and 0 for its default.
  [[nodiscard]] virtual std::unique_ptr<Stream> create_stream(int threads) = 0;

  // Aligned to at least 64 bytes; null when the device is out of memory. Work that was queued before a release may
  // still use the memory.
  [[nodiscard]] virtual void* allocate(Index bytes) = 0;
  virtual void release(void* handle) noexcept = 0;

  [[nodiscard]] virtual PinnedBlock allocate_pinned(Index bytes) = 0;
  virtual void release_pinned(PinnedBlock block) noexcept = 0;

 private:
  DeviceTraits traits_;
};

// What looking for a back end's devices found. Looking never throws.
struct Discovery {
  std::vector<std::shared_ptr<Device>> devices;
  std::string absence;  // Why none of them is usable, and what to do; empty if one is.
};

// A stream of the caller's, with the device that it belongs to.
struct AdoptedStream {
  std::shared_ptr<Device> device;
  std::unique_ptr<Stream> stream;
};

}  // namespace gabbro::impl
