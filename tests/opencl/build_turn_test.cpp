// Builders of one program take turns at PoCL's cache. Two contexts stand for two processes: they share only the lock.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>

#include "support/environment.hpp"
#include "support/scratch.hpp"
#include "user_context.hpp"

namespace gabbro::test {
namespace {

namespace fs = std::filesystem;
using std::chrono::seconds;

constexpr seconds less_than_the_longest_wait{40};

class PoclBuilds : public Mocked {
 protected:
  void TearDown() override { mock() = {}; }

  // Starts the work while a first build has its turn, and says whether its own build began within that time.
  static bool builds_meanwhile(const std::function<bool(const Queue&)>& work, seconds time) {
    const Queue first = UserContext().adopted();
    const Queue second = UserContext().adopted();
    std::atomic<int> builds = 0;
    std::promise<void> begun;
    std::future<bool> result;
    bool overlapped = false;
    mock().before_source_build = [&] {
      const int build = ++builds;
      if (build == 2) begun.set_value();
      if (build != 1) return;
      result = std::async(std::launch::async, work, std::cref(second));
      overlapped = begun.get_future().wait_for(time) == std::future_status::ready;
    };
    EXPECT_TRUE(fills(first));
    EXPECT_EQ(result.wait_for(less_than_the_longest_wait), std::future_status::ready);
    EXPECT_TRUE(result.get());
    EXPECT_EQ(builds, 2);
    mock() = {};
    return overlapped;
  }

  Scratch scratch;
  fs::path folder = scratch.path("");
  // PoCL has read the variable already, so only the lock moves.
  ScopedVariable setting{"POCL_CACHE_DIR", folder.string()};
};

TEST_F(PoclBuilds, OfOneProgramWaitForTheFirst) { EXPECT_FALSE(builds_meanwhile(fills, seconds(1))); }

TEST_F(PoclBuilds, OfAnotherProgramDoNotWait) {
  const auto fills_doubles = [](const Queue& queue) { return Vector<double>(queue, 100, 3).to_host().back() == 3; };
  EXPECT_TRUE(builds_meanwhile(fills_doubles, less_than_the_longest_wait));
}

TEST_F(PoclBuilds, ThatFollowTheFirstGoOnTogether) {
  const int follower = open((folder / "gabbro.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  struct flock every_program{};
  every_program.l_type = F_RDLCK;
  ASSERT_EQ(fcntl(follower, F_OFD_SETLK, &every_program), 0);
  const auto start = std::chrono::steady_clock::now();
  EXPECT_TRUE(fills(UserContext().adopted()));
  EXPECT_LT(std::chrono::steady_clock::now() - start, less_than_the_longest_wait);
  close(follower);
}

TEST_F(PoclBuilds, GoOnWhereNoLockCanBeMade) {
  fs::remove(folder);
  EXPECT_TRUE(fills(UserContext().adopted()));
}

TEST_F(PoclBuilds, MeetWherePoclKeepsItsCacheByDefault) {
  const auto locks_in = [](const fs::path& cache) {
    fs::create_directories(cache);
    return fills(UserContext().adopted()) && fs::exists(cache / "gabbro.lock");
  };
  const ScopedVariable unchosen("POCL_CACHE_DIR", "");
  const ScopedVariable home("HOME", folder.string());
  const ScopedVariable xdg("XDG_CACHE_HOME", (folder / "xdg").string());
  EXPECT_TRUE(locks_in(folder / "xdg/pocl/kcache"));
  const ScopedVariable no_xdg("XDG_CACHE_HOME", "");
  EXPECT_TRUE(locks_in(folder / ".cache/pocl/kcache"));
}

}  // namespace
}  // namespace gabbro::test
