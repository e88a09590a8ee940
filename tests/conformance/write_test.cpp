// Written files keep every bit, and appear whole or not at all.
#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>
#include <cstring>
#include <locale>

#include "support/environment.hpp"
#include "support/fixture.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

namespace fs = std::filesystem;

// The extremes of the type, then random bit patterns that are not NaN.
template <class T>
std::vector<T> awkward_values(std::mt19937_64& rng, std::size_t count) {
  using R = Real<T>;
  using Limits = std::numeric_limits<R>;
  using Bits = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
  // The last is the float whose shortest digits give its neighbour when they are read through a double.
  std::vector<R> parts{-R{0},         Limits::max(),      Limits::lowest(),    Limits::denorm_min(),
                       Limits::min(), Limits::infinity(), -Limits::infinity(), 7.038531e-26F};
  while (parts.size() * sizeof(R) < count * sizeof(T)) {
    if (const auto part = std::bit_cast<R>(static_cast<Bits>(rng())); !std::isnan(part)) parts.push_back(part);
  }
  std::vector<T> values(count);
  std::copy(parts.begin(), parts.end(), reinterpret_cast<R*>(values.data()));
  return values;
}

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

template <class T>
using Write = OnDevice<T>;
TYPED_TEST_SUITE(Write, Scalars, ScalarNames);

TYPED_TEST(Write, EveryBitComesBack) {
  using T = TypeParam;
  const Queue& queue = this->queue;
  const Scratch scratch;
  const auto values = awkward_values<T>(this->rng, 600);
  std::vector<int> rows;
  std::vector<int> cols;
  for (int k = 0; k < 600; ++k) {
    rows.push_back(k / 20 * 3 + 1);
    cols.push_back(k % 20 * 2);
  }
  const auto sparse = SparseMatrix<T>::from_triplets(queue, 95, 41, rows, cols, values);
  for (const std::string name : {"x.mtx", "x.MTX.gz", "x.npz", "x.npy", "x.csv", "x.tsv.gz"}) {
    const std::string path = scratch.path(name);
    write(path, Vector<T>(queue, values));
    EXPECT_TRUE(same_bits(read_vector<T>(queue, path).to_host(), values));

    write(path, Matrix<T>(queue, MatrixView<const T>(Pointer<const T>(values.data()), 20, 30, Layout::row_major)));
    EXPECT_TRUE(same_bits(read_matrix<T>(queue, path).to_host(Layout::row_major), values));

    write(path, sparse);
    const Input input(path);
    EXPECT_EQ(input.dense(), name == "x.npy" || name == "x.csv" || name == "x.tsv.gz");
    if (input.dense()) {
      std::vector<T> elements(std::size_t{95} * 41);
      for (std::size_t k = 0; k < values.size(); ++k) elements[rows[k] * 41 + cols[k]] = values[k];
      EXPECT_TRUE(same_bits(input.to_matrix<T>(queue).to_host(Layout::row_major), elements));
      continue;
    }
    const auto back = read_sparse<T>(queue, path).to_host();
    EXPECT_TRUE(same(back, sparse.to_host()));
    EXPECT_TRUE(same_bits(back.values, values));
  }
  EXPECT_EQ(scratch.file_count(), 6);
}

TEST(WriteFile, TheTextIsPlainMatrixMarket) {
  const Scratch scratch;
  const std::string path = scratch.path("\xc3\xa9 x.mtx");
  const Vector<float> x(shared_queue(), {0.1F, 9.F, std::nanf(""), 9.F, -2.F});
  write(shared_queue(), path, x.view().slice(0, 3, 2));
  EXPECT_EQ(contents(path), "%%MatrixMarket matrix array real general\n3 1\n0.10000000149011612\nnan\n-2\n");
  write(shared_queue(), path, std::vector<std::complex<float>>{});
  EXPECT_EQ(contents(path), "%%MatrixMarket matrix array complex general\n0 1\n");
}

TEST(WriteFile, ALongFileIsTheSameWithAnyNumberOfThreads) {
  const Scratch scratch;
  const auto a = read_sparse<double>(Queue("cpu"), "poisson27:15");
  for (const std::string extension : {".mtx", ".mtx.gz"}) {
    write(scratch.path("one" + extension), a, {.threads = 1});
    write(scratch.path("two" + extension), a, {.threads = 2});
    EXPECT_TRUE(contents(scratch.path("one" + extension)) == contents(scratch.path("two" + extension)));
    EXPECT_TRUE(same(csr_of(Input(scratch.path("two" + extension))), a.to_host()));
  }
}

TEST(WriteFile, ABadDestinationIsFoundAndNothingChanges) {
  const Scratch scratch;
  const std::string old = scratch.file("precious", "x.txt");
  fs::create_directory(utf8_path(scratch.path("folder.mtx")));
  const auto both_refuse = [](Status status, const std::string& path, const std::string& cause) {
    EXPECT_TRUE(refused(status, {path, cause}, [&] { check_writable(path); }));
    EXPECT_TRUE(refused(status, {path, cause}, [&] { write(shared_queue(), path, std::vector<float>{1}); }));
  };
  both_refuse(Status::invalid_argument, old, ".mtx.gz");
  both_refuse(Status::cannot_write, scratch.path("absent/x.mtx"), "folder does not exist");
  both_refuse(Status::cannot_write, scratch.path("folder.mtx"), "is a folder");
  check_writable(scratch.path("new.mtx"));
  EXPECT_EQ(contents(old), "precious");
  EXPECT_EQ(scratch.file_count(), 2);
}

TEST(WriteFile, LinksAndPermissionsAreKept) {
#ifdef _WIN32
  GTEST_SKIP() << "it needs POSIX links and permissions";
#endif
  const Scratch scratch;
  const std::string target = scratch.file("old", "target.mtx");
  const auto mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(target, mode);
  fs::create_symlink("target.mtx", scratch.path("link.mtx"));
  fs::create_symlink("new.mtx", scratch.path("dangling.mtx"));
  for (const char* link : {"link.mtx", "dangling.mtx"}) {
    write(shared_queue(), scratch.path(link), std::vector<float>{7});
    EXPECT_TRUE(fs::is_symlink(scratch.path(link)));
  }
  EXPECT_EQ(elements_of(Input(target)), Elements{7});
  EXPECT_EQ(elements_of(Input(scratch.path("new.mtx"))), Elements{7});
  EXPECT_EQ(fs::status(target).permissions(), mode);

  fs::create_symlink("loop.mtx", scratch.path("loop.mtx"));
  EXPECT_TRUE(refused(Status::cannot_write, {"loop"}, [&] { check_writable(scratch.path("loop.mtx")); }));
}

// Makes German the C and the C++ locale. Where it is not installed, glibc's localedef can often build it.
class GermanLocale {
 public:
  GermanLocale() {
    if (use("de_DE.UTF-8") || use("de-DE")) return;
#ifdef __GLIBC__
    const std::string build = "localedef -i de_DE -f ISO-8859-1 '" + scratch_.path("de_DE") + "' 2>/dev/null";
    const ScopedVariable folder("LOCPATH", scratch_.path(""));
    // NOLINTNEXTLINE(bugprone-command-processor): the command is our own
    if (std::system(build.c_str()) == 0) use("de_DE");
#endif
  }
  GermanLocale(const GermanLocale&) = delete;
  GermanLocale& operator=(const GermanLocale&) = delete;
  ~GermanLocale() { std::locale::global(std::locale::classic()); }

 private:
  static bool use(const char* name) {
    try {
      std::locale::global(std::locale(name));
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  Scratch scratch_;
};

TEST(WriteFile, AGermanLocaleChangesNothing) {
  const Scratch scratch;
  const std::vector<float> values(1200, 1234.5F);
  write(shared_queue(), scratch.path("plain.mtx"), values);
  const GermanLocale german;
  if (*std::localeconv()->decimal_point != ',') GTEST_SKIP() << "no German locale is installed, or can be built";
  write(shared_queue(), scratch.path("german.mtx"), values);
  EXPECT_EQ(contents(scratch.path("german.mtx")), contents(scratch.path("plain.mtx")));
  EXPECT_EQ(elements_of(Input(scratch.path("german.mtx"))), Elements(1200, 1234.5));
  EXPECT_EQ(elements_of(Input(scratch.file("%%MatrixMarket vector array real general\n1\n+1.25D1\n"))), Elements{12.5});
}

}  // namespace
}  // namespace gabbro::test
