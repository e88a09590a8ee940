// The pool over a device that runs out of memory and captures graphs on demand.
#include "runtime/pool.hpp"

#include <gtest/gtest.h>

#include <map>
#include <optional>

#include "runtime/queue.hpp"

namespace gabbro::impl {
namespace {

constexpr Index mebibyte = Index{1} << 20;

// It has memory to give, and runs nothing.
class SmallDevice final : public Device {
 public:
  SmallDevice() : Device(small_traits()) {}

  std::unique_ptr<Stream> create_stream(int /*threads*/) override { return std::make_unique<IdleStream>(*this); }

  void* allocate(Index bytes) override {
    if (bytes > free_bytes) return nullptr;
    free_bytes -= bytes;
    auto size = std::make_unique<Index>(bytes);
    void* const handle = size.get();
    blocks.emplace(handle, std::move(size));
    return handle;
  }
  void release(void* handle) noexcept override {
    EXPECT_FALSE(in_capture) << "freeing would break the capture";
    free_bytes += *blocks[handle];
    blocks.erase(handle);
  }
  PinnedBlock allocate_pinned(Index /*bytes*/) override { return {}; }
  void release_pinned(PinnedBlock /*block*/) noexcept override {}

  Index free_bytes = 3 * mebibyte;
  std::map<void*, std::unique_ptr<Index>> blocks;
  bool in_capture = false;
  std::set<void*> of_graph;

 private:
  class IdleStream final : public Stream {
   public:
    explicit IdleStream(SmallDevice& device) : device_(&device) {}
    void upload(const void* /*from*/, gabbro_address /*to*/, Index /*bytes*/) override {}
    void download(gabbro_address /*from*/, void* /*to*/, Index /*bytes*/) override {}
    void copy(gabbro_address /*from*/, gabbro_address /*to*/, Index /*bytes*/) override {}
    void zero(gabbro_address /*to*/, Index /*bytes*/) override {}
    void launch(const Launch& /*launch*/) override {}
    void finish() override {}
    Index resident_groups(const KernelId& /*kernel*/, const Grid& /*shape*/) override { return 1; }
    std::unique_ptr<Marker> record() override { return nullptr; }
    void wait(const Marker& /*marker*/) override {}
    [[nodiscard]] void* native() const override { return nullptr; }
    bool give_to_graph(void* handle) noexcept override { return device_->of_graph.insert(handle).second; }
    [[nodiscard]] bool capturing() const noexcept override { return device_->in_capture; }

   private:
    SmallDevice* device_;
  };

  static DeviceTraits small_traits() {
    DeviceTraits traits;
    traits.backend = Backend::opencl;
    traits.memory_bytes = 3 * mebibyte;
    traits.max_alloc_bytes = 2 * mebibyte;
    return traits;
  }
};

class SmallPool : public testing::Test {
 protected:
  Allocation take(Index bytes) { return queue->allocate(bytes, 1); }

  std::shared_ptr<SmallDevice> device = std::make_shared<SmallDevice>();
  std::unique_ptr<Queue> queue = std::make_unique<Queue>(device, device->create_stream(0));
};

TEST_F(SmallPool, DropsItsCacheAndItsRoundingBeforeGivingUp) {
  take(2 * mebibyte);
  const Allocation first = take(3 * mebibyte / 2 + 1);
  const Allocation rest = take(device->free_bytes - 1);
  EXPECT_EQ(device->free_bytes, 1);
  EXPECT_THROW(take(2), Error);
  EXPECT_EQ(queue->pool().usage().held_bytes, 3 * mebibyte - 1);
}

TEST_F(SmallPool, ReservesMoreThanTheLargestBufferWhollyOrNotAtAll) {
  {
    const Allocation obstacle = take(256);
    EXPECT_THROW(queue->pool().reserve(3 * mebibyte), Error);
    EXPECT_EQ(device->blocks.size(), 1);
  }
  queue->pool().reserve(3 * mebibyte);
  const Index allocations = queue->pool().usage().driver_allocations;
  const Allocation small = take(mebibyte);
  const Allocation large = take(2 * mebibyte);
  EXPECT_EQ(queue->pool().usage().driver_allocations, allocations);
}

TEST_F(SmallPool, FreesEverythingOnceTheQueueAndTheLastBufferAreGone) {
  take(1000);
  queue->pool().reserve(mebibyte);
  Allocation survivor = take(5000);
  queue.reset();
  EXPECT_EQ(device->blocks.size(), 1);
  survivor = {};
  EXPECT_TRUE(device->blocks.empty());
}

TEST_F(SmallPool, HandsWorkspaceUsedInACaptureToTheGraph) {
  queue->pool().reserve(mebibyte);
  device->in_capture = true;
  void* const workspace = take(1000).address().handle;
  EXPECT_THROW(queue->finish(), Error);
  device->in_capture = false;

  EXPECT_EQ(device->of_graph, std::set{workspace});
  EXPECT_EQ(*device->blocks.at(workspace), 1024) << "it came from the reserve";
  EXPECT_NE(take(1000).address().handle, workspace);
  queue.reset();
  EXPECT_TRUE(device->blocks.contains(workspace));
}

TEST_F(SmallPool, NeverReusesOrFreesAPieceReleasedInACapture) {
  queue->pool().reserve(mebibyte);
  Allocation piece = take(1024);
  const gabbro_address captured = piece.address();
  device->in_capture = true;
  piece = {};
  device->in_capture = false;

  EXPECT_EQ(take(1024).address().offset, captured.offset + 1024);
  queue.reset();
  EXPECT_TRUE(device->blocks.contains(captured.handle));
}

TEST_F(SmallPool, LetsAQueueBeReleasedInACapture) {
  take(1000);
  device->in_capture = true;
  queue.reset();
  EXPECT_EQ(device->of_graph.size(), 1);
}

TEST_F(SmallPool, StaysFlatOverManySmallBlocksOfChangingSize) {
  device->free_bytes = Index{1} << 40;
  for (Index bytes = 1024; bytes <= 4096; bytes += 512) {
    std::vector<Allocation> blocks(20'000);
    for (Allocation& block : blocks) block = take(bytes);
    const gabbro_pool_usage usage = queue->pool().usage();
    EXPECT_LE(usage.held_bytes, usage.used_bytes * 5 / 4 + 4 * mebibyte);
  }
}

}  // namespace
}  // namespace gabbro::impl
