// A queue's memory pool.
#include <algorithm>
#include <future>
#include <map>
#include <optional>

#include "support/environment.hpp"
#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

constexpr Index kibibyte = 1024;
constexpr Index mebibyte = kibibyte * kibibyte;

using Block = Vector<float>;

class Pool : public testing::Test {
 protected:
  [[nodiscard]] Block block(Index bytes) const { return Block::uninitialized(queue, bytes / 4); }
  void touch(Index bytes) const { static_cast<void>(block(bytes)); }
  [[nodiscard]] PoolUsage usage() const { return queue.pool_usage(); }
  [[nodiscard]] bool queue_works() const { return Block(queue, {1, 2}).to_host() == std::vector<float>{1, 2}; }

  ScopedVariable caching{"GABBRO_POOL", "on"};
  Queue queue = fresh_queue();
  std::mt19937_64 rng{20261225};
};

TEST_F(Pool, ServesARepeatedRequestFromItsCache) {
  for (int round = 0; round < 10; ++round) {
    const Block small = block(1000);
    const Block large = block(3 * mebibyte);
  }
  EXPECT_EQ(usage().driver_allocations, 2);
  EXPECT_EQ(usage().used_bytes, 0);
  EXPECT_EQ(usage().peak_bytes, usage().held_bytes);
}

TEST_F(Pool, WastesLittleOfALargeBlock) {
  for (const Index bytes : {mebibyte + 4, 5 * mebibyte + 4, 16 * mebibyte + 4}) {
    const Block large = block(bytes);
    EXPECT_GE(usage().used_bytes, bytes);
    EXPECT_LE(usage().used_bytes, bytes + bytes / 32);
  }
}

TEST_F(Pool, StaysFlatOverWorkOfChangingSize) {
  for (int round = 0; round < 300; ++round) {
    const auto bytes = static_cast<Index>(rng() % (8 * mebibyte)) + 4;
    const Block first = block(bytes);
    const Block second = block(bytes);
    const Block third = block(2 * bytes);
    ASSERT_LE(usage().held_bytes, usage().peak_bytes * 17 / 8 + 5 * mebibyte) << round;
  }
}

TEST_F(Pool, DropsAnEarlierPhasesBlocksInsteadOfAddingToThem) {
  touch(32 * mebibyte);
  const Block next = block(24 * mebibyte);
  EXPECT_EQ(usage().held_bytes, 24 * mebibyte);
}

TEST_F(Pool, LearnsACycleThatItFirstEvicted) {
  const auto cycle = [&] {
    touch(32 * mebibyte);
    touch(24 * mebibyte);
    return usage().driver_allocations;
  };
  cycle();
  const Index warm = cycle();
  EXPECT_EQ(cycle(), warm);
}

TEST_F(Pool, TrimReturnsWhatIsUnusedAndRestartsThePeak) {
  const Block kept(queue, {1, 2, 3});
  const Index used = usage().used_bytes;
  touch(mebibyte);
  queue.reserve_pool(mebibyte);
  queue.trim_pool();
  EXPECT_EQ(usage().held_bytes, used);
  EXPECT_EQ(usage().peak_bytes, used);
  EXPECT_EQ(kept.to_host(), (std::vector<float>{1, 2, 3}));
}

TEST_F(Pool, AReserveServesAnySizesApartAndBecomesWholeAgain) {
  queue.reserve_pool(4 * mebibyte);
  std::vector<std::optional<Block>> slots(16);
  for (int round = 0; round < 300; ++round) {
    const std::size_t slot = rng() % slots.size();
    const auto mark = static_cast<float>(slot);
    if (const auto& old = slots[slot]) {
      ASSERT_EQ(std::ranges::count(old->to_host(), mark), old->size());
    }
    slots[slot].emplace(queue, std::vector<float>(1 + rng() % 10'000, mark));
  }
  slots.clear();
  touch(4 * mebibyte);
  EXPECT_EQ(usage().driver_allocations, 1);
  EXPECT_EQ(usage().held_bytes, 4 * mebibyte);
}

TEST_F(Pool, TrimKeepsAReserveThatIsPartlyInUse) {
  queue.reserve_pool(mebibyte);
  std::optional front = block(kibibyte);
  const Block middle(queue, {4, 5});
  front.reset();
  queue.trim_pool();
  EXPECT_EQ(usage().held_bytes, mebibyte);
  EXPECT_EQ(middle.to_host(), (std::vector<float>{4, 5}));
}

TEST_F(Pool, ALimitIsMetByDroppingTheCacheAndThenByRefusing) {
  constexpr Index limit = 1'000'000;
  queue.limit_pool(limit);
  touch(600'000);
  {
    const Block all = block(limit);
    EXPECT_EQ(usage().held_bytes, limit);
    EXPECT_TRUE(refused(Status::out_of_memory, {"4096", "limit of 1000000"}, [&] { touch(4096); }));
    EXPECT_TRUE(refused(Status::out_of_memory, {"limit"}, [&] { queue.reserve_pool(4096); }));
  }
  const Index allocations = usage().driver_allocations;
  touch(limit);
  EXPECT_EQ(usage().driver_allocations, allocations);

  queue.limit_pool(0);
  touch(2 * limit);
  queue.limit_pool(limit);
  EXPECT_LE(usage().held_bytes, limit);
  EXPECT_TRUE(queue_works());
}

TEST_F(Pool, RefusesABufferAboveTheLargestWithBothSizes) {
  const Index largest = queue.device().max_alloc_bytes;
  const Index bytes = largest / 4 * 4 + 4;
  EXPECT_TRUE(refused(Status::out_of_memory, {std::to_string(bytes), std::to_string(largest)}, [&] { touch(bytes); }));
  for (const Index count : {Index{1} << 62, std::numeric_limits<Index>::max()}) {
    EXPECT_TRUE(refused(Status::out_of_memory, {std::to_string(count)}, [&] { return Block(queue, count); }));
    EXPECT_TRUE(refused(Status::out_of_memory, {std::to_string(count)}, [&] { queue.reserve_pool(count); }));
    EXPECT_TRUE(refused(Status::out_of_memory, {}, [&] { return PinnedArray<float>(queue, count); }));
  }
  EXPECT_TRUE(refused(Status::invalid_argument, {"-3"}, [&] { return Block(queue, -3); }));
  EXPECT_EQ(usage().held_bytes, 0);
  EXPECT_TRUE(queue_works());
}

// Lends out blocks of another queue's pool, and so works on any device.
struct Lender {
  Queue source = fresh_queue();
  std::map<void*, Block> lent;
  void* native = nullptr;
  Index bytes_out = 0;
  bool exhausted = false;

  static void* allocate(void* user, Index bytes, void* native) {
    auto& self = *static_cast<Lender*>(user);
    if (self.exhausted) return nullptr;
    Block block = Block::uninitialized(self.source, bytes / 4);
    self.native = native;
    self.bytes_out += bytes;
    void* const handle = block.data().address().handle;
    self.lent.emplace(handle, std::move(block));
    return handle;
  }

  static void release(void* user, void* handle, Index bytes, void* /*native*/) {
    auto& self = *static_cast<Lender*>(user);
    self.bytes_out -= bytes;
    self.lent.erase(handle);
  }
};

TEST_F(Pool, EachBlockGoesBackToTheAllocatorThatItCameFrom) {
  Lender lender;
  gabbro_allocator allocator{sizeof allocator, Lender::allocate, Lender::release, &lender};
  std::optional ours = block(kibibyte);
  queue.replace_pool(&allocator);
  std::optional<Block> theirs = Block(queue, {1, 2, 3});
  ours.reset();
  EXPECT_EQ(lender.bytes_out, 12);
  EXPECT_EQ(lender.native, queue.native());
  EXPECT_EQ(theirs->to_host(), (std::vector<float>{1, 2, 3}));

  lender.exhausted = true;
  EXPECT_TRUE(refused(Status::out_of_memory, {"your allocator", "4096"}, [&] { touch(4096); }));
  queue.replace_pool(nullptr);
  EXPECT_TRUE(queue_works());
  theirs.reset();
  EXPECT_EQ(lender.bytes_out, 0);
  EXPECT_TRUE(lender.lent.empty());

  allocator.release = nullptr;
  EXPECT_TRUE(refused(Status::invalid_argument, {"release"}, [&] { queue.replace_pool(&allocator); }));
}

TEST_F(Pool, SwitchedOffItGivesExactSizesAndKeepsNothing) {
  const ScopedVariable off("GABBRO_POOL", "off");
  queue = fresh_queue();
  queue.reserve_pool(mebibyte);
  {
    const Block exact = block(12);
    EXPECT_EQ(usage().held_bytes, 12);
  }
  EXPECT_EQ(usage().held_bytes, 0);
}

TEST_F(Pool, ABufferOutlivesItsQueue) {
  queue.reserve_pool(mebibyte);
  const detail::Buffer<float> buffer(queue, 2);
  const VectorView<float> view(buffer.data(), 2);
  copy(queue, std::vector<float>{7, 8}, view);
  queue = fresh_queue();
  EXPECT_EQ(to_host(queue, view), (std::vector<float>{7, 8}));
}

TEST_F(Pool, BuffersMayBeReleasedOnOtherThreads) {
  std::vector<std::future<void>> threads;
  for (int thread = 0; thread < 4; ++thread) {
    std::vector<Block> blocks;
    for (Index k = 1; k <= 200; ++k) blocks.push_back(block(16 * k));
    threads.push_back(std::async(std::launch::async, [doomed = std::move(blocks)]() mutable { doomed.clear(); }));
  }
  threads.clear();
  EXPECT_EQ(usage().used_bytes, 0);
  queue.trim_pool();
  EXPECT_EQ(usage().held_bytes, 0);
}

}  // namespace
}  // namespace gabbro::test
