// The disk cache of programs, with a driver. tests/runtime/binary_cache_test.cpp has more on its files.
#include <filesystem>
#include <fstream>
#include <functional>

#include "support/environment.hpp"
#include "support/scratch.hpp"
#include "user_context.hpp"

namespace gabbro::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  void SetUp() override { mock() = {.platform_name = "Not PoCL"}; }

  // Runs a kernel in a new context, and says whether its program had to be compiled.
  static bool compiles() {
    const int before = mock().source_builds;
    EXPECT_TRUE(fills(UserContext().adopted(1)));
    return mock().source_builds > before;
  }

  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  Scratch scratch;
  fs::path folder = scratch.path("cache-\xc3\xa9");
  ScopedVariable setting{"GABBRO_CACHE_DIR", folder.string()};
};

TEST_F(Cache, SparesTheSecondBuildAndIsPrivate) {
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(compiles());
  EXPECT_EQ(files().size(), 1);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Cache, IsNotUsedForAnotherDriverOrOtherOptions) {
  EXPECT_TRUE(compiles());
  mock().driver_version = "newer";
  EXPECT_TRUE(compiles());
  const ScopedVariable size("GABBRO_OPENCL_GROUP_SIZE", "8");
  EXPECT_TRUE(compiles());
  mock().device_answers[CL_DEVICE_ADDRESS_BITS] = {32, 0, 0, 0};
  EXPECT_TRUE(compiles());
}

TEST_F(Cache, MendsADamagedFile) {
  ASSERT_TRUE(compiles());
  const fs::path file = files().at(0);
  const auto flip_a_bit_of_the_binary = [&] {
    std::fstream stream(file);
    const int byte = stream.seekg(-100, std::ios::end).get();
    stream.seekp(-100, std::ios::end).put(static_cast<char>(byte ^ 1));
  };
  for (const auto& damage : std::vector<std::function<void()>>{flip_a_bit_of_the_binary,
                                                               [&] { fs::resize_file(file, fs::file_size(file) - 1); },
                                                               [&] { fs::resize_file(file, 0); }}) {
    damage();
    EXPECT_TRUE(compiles());
    EXPECT_FALSE(compiles());
  }
}

TEST_F(Cache, GivesWayWhenTheDriverRejectsABinary) {
  ASSERT_TRUE(compiles());
  mock().reject_binaries = true;
  EXPECT_TRUE(compiles());
}

TEST_F(Cache, CostsOnlyTimeWhereItCannotBeWritten) {
  ASSERT_TRUE(compiles());
  const fs::path file = files().at(0);
  fs::remove(file);
  fs::create_directory(file);
  EXPECT_TRUE(compiles());
  EXPECT_EQ(files().size(), 1) << "a draft was left behind";

  fs::remove_all(folder);
  std::ofstream(folder) << "a file in the folder's place";
  EXPECT_TRUE(compiles());
}

TEST_F(Cache, CanBeSwitchedOffAndLeavesPoclToItsOwn) {
  {
    const ScopedVariable off("GABBRO_CACHE_DIR", "off");
    EXPECT_TRUE(compiles());
    EXPECT_TRUE(compiles());
  }
  mock() = {};
  EXPECT_TRUE(compiles());
  EXPECT_FALSE(fs::exists(folder));
}

}  // namespace
}  // namespace gabbro::test
