// A damaged or ambiguous file is refused with its name, the line and the cause.
#include "support/fixture.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

std::string general(const std::string& rest) { return "%%MatrixMarket matrix coordinate real general\n" + rest; }

std::string repeated(const std::string& line, int count) {
  std::string lines;
  for (int i = 0; i < count; ++i) lines += line;
  return lines;
}

testing::AssertionResult rejected(const std::string& bytes, const std::string& where, const std::string& cause,
                                  const ReadOptions& options = {}, Status status = Status::bad_input) {
  return refused(status, {"a.mtx" + where, cause}, [&] { return Input(Scratch().file(bytes), options); });
}

TEST(ReadErrors, NoFile) {
  const Scratch scratch;
  EXPECT_TRUE(
      refused(Status::bad_input, {"absent.mtx", "cannot open"}, [&] { return Input(scratch.path("absent.mtx")); }));
  EXPECT_TRUE(refused(Status::bad_input, {"folder"}, [&] { return Input(scratch.path("")); }));
  EXPECT_TRUE(refused(Status::bad_input, {"empty"}, [&] { return Input(""); }));
  EXPECT_TRUE(rejected("", "", "is empty"));
  EXPECT_TRUE(rejected("PK\x03\x04 and so on", "", "zip"));
}

TEST(ReadErrors, Header) {
  EXPECT_TRUE(rejected("2 2 1\n1 1 1\n", ", line 1:", "banner"));
  EXPECT_TRUE(rejected("%%MatrixMarket\xc2\xa0matrix array real general\n", ", line 1:", "no-break"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix coordinate real\n", ", line 1:", "symmetry is missing"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix coordinate reel general\n", ", line 1:", "'reel'"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix array pattern general\n1 1\n", ", line 1:", "pattern"));
  EXPECT_TRUE(rejected(general("% only a comment\n"), ", line 2:", "before its size line"));
  EXPECT_TRUE(rejected(general("%\n2 2\n"), ", line 3:", "number of entries is missing"));
  EXPECT_TRUE(rejected(general("2 -2 0\n"), ", line 2:", "negative"));
  EXPECT_TRUE(rejected(general("99999999999999999999 2 0\n"), ", line 2:", "64 bits"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix array real general\n2 2 4\n", ", line 2:", "'coordinate'"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix coordinate real symmetric\n2 3 0\n", ", line 2:", "square"));
}

TEST(ReadErrors, Entries) {
  EXPECT_TRUE(rejected(general("2 2 2\n1 1 1\n1 0 1\n"), ", line 4:", "counts from 1"));
  EXPECT_TRUE(rejected(general("2 2 1\n3 1 1\n"), ", line 3:", "row index 3 is beyond"));
  EXPECT_TRUE(rejected(general("2 2 1\n1.5 1 1\n"), ", line 3:", "'1.5' is not a whole number"));
  EXPECT_TRUE(rejected(general("2 2 2\n1 1\n2 2 1\n"), ", line 3:", "value is missing"));
  EXPECT_TRUE(rejected(general("2 2 1\n1 1 1 2\n"), ", line 3:", "extra word"));
  EXPECT_TRUE(rejected(general("2 2 1\n1 1 1,5\n"), ", line 3:", "decimal point"));
  for (const std::string word : {"1e999", "-0.01e9999999999"}) {
    EXPECT_TRUE(rejected(general("2 2 1\n1 1 " + word), ", line 3:", "too large"));
  }
  for (const std::string word : {"1.5x", "1e", "1e+", "+-1", "++1", "-", ".", "0x10", "1.0-100", "1.2.3", "50%"}) {
    EXPECT_TRUE(rejected(general("2 2 1\n1 1 " + word), ", line 3:", "'" + word + "' is not a number"));
  }
}

TEST(ReadErrors, TheCountMustBeTheDeclaredOne) {
  EXPECT_TRUE(rejected(general("2 2 3\n1 1 1\n2 2 1\n"), ", line 4:", "2 of the 3 entries"));
  EXPECT_TRUE(rejected(general("2 2 1\n1 1 1\n\n2 2 1\n"), ", line 5:", "more entries than the 1"));
  EXPECT_TRUE(rejected("%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n2\n3\n", ", line 6:", "one triangle"));
}

TEST(ReadErrors, SymmetryMustHold) {
  const std::string start = "%%MatrixMarket matrix coordinate ";
  EXPECT_TRUE(rejected(start + "real symmetric\n3 3 2\n3 1 5\n1 3 5\n", "", "both (1, 3) and (3, 1)"));
  EXPECT_TRUE(rejected(start + "real skew-symmetric\n2 2 1\n2 2 1\n", ", line 3:", "must be zero"));
  EXPECT_TRUE(rejected(start + "complex hermitian\n2 2 1\n2 2 1 1\n", ", line 3:", "must be real"));
  EXPECT_TRUE(
      rejected("%%MatrixMarket matrix array complex hermitian\n2 2\n1 0\n1 1\n1 1\n", ", row 2", "must be real"));
}

TEST(ReadErrors, NumbersThatAreNotFiniteOnRequest) {
  const ReadOptions finite{.finite_only = true};
  EXPECT_TRUE(rejected(general("2 2 1\n2 1 nan\n"), ", line 3:", "row 2, column 1 is NaN", finite));
  EXPECT_TRUE(rejected("%%MatrixMarket vector array complex general\n1\n1 -inf\n", ", line 3:", "infinite", finite));
  EXPECT_TRUE(rejected(general("2 2 2\n2 1 1e308\n2 1 1e308\n"), "", "row 2, column 1 sum to infinity", finite));
}

// Lines of seven bytes put the end of a block at every place in a line, also between CR and LF.
TEST(ReadErrors, TheFirstFaultOfALongFileIsFoundOnItsLine) {
  const std::string good = repeated("1 1 1\r\n", 100000);
  const std::string two_faults = general("1 1 200002\n" + good + "1 1 x\r\n" + good + "1 1 y\r\n");
  for (const int threads : {1, 4}) {
    EXPECT_TRUE(rejected(two_faults, ", line 100003:", "'x'", {.threads = threads}));
    EXPECT_TRUE(rejected(general("1 1 90000\n" + good), ", line 90003:", "more entries", {.threads = threads}));
  }
}

TEST(ReadErrors, Limits) {
  const std::string trillion = "1000000000000";
  EXPECT_TRUE(rejected(general("2 2 " + trillion + "\n1 1 1\n"), ", line 3:", "1 of the " + trillion));
  EXPECT_TRUE(
      rejected("%%MatrixMarket matrix array real general\n1000000 1000000\n1\n", ", line 3:", "1 of the " + trillion));
  EXPECT_TRUE(rejected(general(trillion + " 2 1\n1 1 1\n"), ", line 2:", "memory", {}, Status::out_of_memory));
  EXPECT_TRUE(rejected(general("2 2 " + trillion + "\n" + repeated("1 1 1\n", 100000)), ", line 2:", "memory", {},
                       Status::out_of_memory));

  constexpr std::size_t longest = 1 << 20;
  const std::string comment(longest, '%');
  EXPECT_EQ(Input(Scratch().file(general(comment + "\n1 1 1\n" + comment + "\n1 1 1\n"))).nnz(), 1);
  EXPECT_TRUE(rejected(general(comment + "%\n1 1 0\n"), ", line 2:", "longer than"));
  EXPECT_TRUE(rejected(general("1 1 1\n\n" + comment + "%\n1 1 1\n"), ", line 4:", "longer than"));
}

TEST(ReadErrors, DamagedGzip) {
  const Scratch scratch;
  const std::string path = scratch.path("sound.mtx.gz");
  write(path, read_sparse<double>(Queue("cpu"), "diffusion7:4"));
  const std::string sound = contents(path);
  ASSERT_TRUE(same(csr_of(Input(scratch.file(sound))), csr_of(Input("diffusion7:4"))));
  for (const std::size_t kept : {std::size_t{2}, sound.size() / 2, sound.size() - 8, sound.size() - 1}) {
    EXPECT_TRUE(rejected(sound.substr(0, kept), "", "truncated")) << kept;
  }
  for (const std::size_t place : {sound.size() / 3, sound.size() / 2, sound.size() - 6, sound.size() - 2}) {
    std::string damaged = sound;
    damaged[place] = static_cast<char>(~damaged[place]);
    EXPECT_TRUE(rejected(damaged, "", "gzip")) << place;
  }
  EXPECT_TRUE(rejected(sound + "appended text", "", "corrupt"));
}

}  // namespace
}  // namespace gabbro::test
