// What sound Matrix Market files mean, however they were saved.
#include <cmath>
#include <map>

#include "support/fixture.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

using namespace std::complex_literals;

Input parse(const std::string& bytes) { return Input(Scratch().file(bytes)); }
Elements meaning(const std::string& rest) { return elements_of(parse("%%MatrixMarket " + rest)); }

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

template <class T>
using ReadAs = OnDevice<T>;
TYPED_TEST_SUITE(ReadAs, Scalars, ScalarNames);

TYPED_TEST(ReadAs, EitherFormatGivesEachForm) {
  using T = TypeParam;
  const Scratch scratch;
  const T tenth = number<T>(0.1);
  for (const char* rest :
       {"coordinate real general\n2 3 3\n2 3 0.1\n1 2 -2\n2 1 4\n", "array real general\n2 3\n0\n4\n-2\n0\n0\n0.1\n"}) {
    const std::string path = scratch.file(std::string("%%MatrixMarket matrix ") + rest);
    const HostCsr<T> expected{2, 3, {0, 1, 3}, {1, 0, 2}, {T(-2), T(4), tenth}};
    EXPECT_TRUE(same(read_sparse<T>(this->queue, path).to_host(), expected));
    const auto wide = Input(path).to_sparse<T>(this->queue, {.wide_indices = true});
    EXPECT_TRUE(wide.wide_indices());
    EXPECT_TRUE(same(wide.to_host(), expected));
    EXPECT_EQ(read_matrix<T>(this->queue, path).to_host(), (std::vector<T>{T(0), T(4), T(-2), T(0), T(0), tenth}));
    EXPECT_TRUE(
        refused(Status::bad_input, {"a.mtx", "2 x 3", "vector"}, [&] { return read_vector<T>(this->queue, path); }));
  }
}

TYPED_TEST(ReadAs, AVectorIsAColumnARowOrAVectorObject) {
  using T = TypeParam;
  const Scratch scratch;
  for (const char* rest :
       {"matrix array real general\n3 1\n1\n0\n3\n", "matrix array integer general\n1 3\n1\n0\n3\n",
        "matrix coordinate real general\n3 1 2\n3 1 3\n1 1 1\n", "vector array real general\n3\n1\n0\n3\n",
        "vector coordinate real general\n3 3\n3 1\n1 1\n3 2\n"}) {
    EXPECT_EQ(read_vector<T>(this->queue, scratch.file(std::string("%%MatrixMarket ") + rest)).to_host(),
              (std::vector<T>{T(1), T(0), T(3)}))
        << rest;
  }
}

TYPED_TEST(ReadAs, DataThatTheTypeCannotHoldIsRefused) {
  using T = TypeParam;
  const Input complex = parse("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 2 3\n");
  if constexpr (is_complex<T>) {
    EXPECT_EQ(complex.to_sparse<T>(this->queue).to_host().values, std::vector<T>{T(2, 3)});
  } else {
    EXPECT_TRUE(refused(Status::bad_input, {"a.mtx", "complex"}, [&] { return complex.to_sparse<T>(this->queue); }));
    EXPECT_TRUE(refused(Status::bad_input, {"a.mtx", "complex"}, [&] { return complex.to_vector<T>(this->queue); }));
  }

  const Input large = parse("%%MatrixMarket matrix coordinate real general\n3 2 2\n1 1 inf\n3 2 -1e39\n");
  if constexpr (sizeof(Real<T>) == 4) {
    EXPECT_TRUE(
        refused(Status::bad_input, {"row 3, column 2", "single"}, [&] { return large.to_sparse<T>(this->queue); }));
    EXPECT_TRUE(
        refused(Status::bad_input, {"row 3, column 2", "single"}, [&] { return large.to_matrix<T>(this->queue); }));
    // The largest float, as it is usually printed, lies a little above it.
    EXPECT_EQ(parse("%%MatrixMarket vector array real general\n1\n3.4028235e38\n").to_vector<T>(this->queue).to_host(),
              std::vector<T>{std::numeric_limits<float>::max()});
  } else {
    EXPECT_EQ(large.to_sparse<T>(this->queue).to_host().values.back(), T(-1e39));
  }

  const Input tiny = parse("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 -1e-50\n2 2 0\n");
  if constexpr (sizeof(Real<T>) == 4) {
    EXPECT_TRUE(refused(Status::bad_input, {"1e-50", "too small"}, [&] { return tiny.to_sparse<T>(this->queue); }));
    EXPECT_EQ(parse("%%MatrixMarket vector array real general\n2\n1e-50\n1e-45\n").to_vector<T>(this->queue).to_host(),
              (std::vector<T>{0, std::numeric_limits<float>::denorm_min()}));
  } else {
    EXPECT_EQ(tiny.to_sparse<T>(this->queue).to_host().values.front(), T(-1e-50));
  }
}

TYPED_TEST(ReadAs, EmptyShapes) {
  using T = TypeParam;
  for (const char* rest : {"coordinate real general\n0 0 0\n", "coordinate real symmetric\n5 5 0\n",
                           "array real general\n0 4\n", "array real skew-symmetric\n1 1\n"}) {
    const Input input = parse(std::string("%%MatrixMarket matrix ") + rest);
    EXPECT_EQ(input.to_sparse<T>(this->queue).nnz(), 0);
    EXPECT_EQ(input.to_matrix<T>(this->queue).to_host(), std::vector<T>(input.rows() * input.cols()));
  }
}

TEST(Read, AnInputDescribesItself) {
  const Input sparse = parse("%%MatrixMarket matrix coordinate integer symmetric\n3 3 4\n2 1 1\n2 1 1\n3 3 0\n1 1 7\n");
  EXPECT_EQ(std::tuple(sparse.rows(), sparse.cols(), sparse.nnz(), sparse.dense()), std::tuple(3, 3, 4, false));
  EXPECT_STREQ(name(sparse.field()), "integer");
  EXPECT_STREQ(name(sparse.symmetry()), "symmetric");
  const Input dense = parse("%%MatrixMarket matrix array complex general\n1 2\n0 0\n0 1\n");
  EXPECT_EQ(std::tuple(dense.rows(), dense.cols(), dense.nnz(), dense.dense()), std::tuple(1, 2, 1, true));
  EXPECT_EQ(dense.field(), Field::complex);
  EXPECT_EQ(gabbro_field_name(0), nullptr);
}

TEST(Read, SymmetryIsExpandedFromEitherTriangle) {
  EXPECT_EQ(meaning("matrix coordinate real symmetric\n2 2 2\n1 1 1\n2 1 3\n"), (Elements{1, 3, 3, 0}));
  EXPECT_EQ(meaning("matrix coordinate real symmetric\n2 2 2\n1 1 1\n1 2 3\n"), (Elements{1, 3, 3, 0}));
  EXPECT_EQ(meaning("matrix coordinate real symmetric\n3 3 2\n2 1 1\n2 3 2\n"), (Elements{0, 1, 0, 1, 0, 2, 0, 2, 0}));
  EXPECT_EQ(meaning("matrix coordinate real skew-symmetric\n2 2 1\n2 1 3\n"), (Elements{0, -3, 3, 0}));
  EXPECT_EQ(meaning("matrix coordinate real skew-symmetric\n2 2 1\n1 2 3\n"), (Elements{0, 3, -3, 0}));
  EXPECT_EQ(meaning("matrix coordinate complex hermitian\n2 2 1\n2 1 3 4\n"), (Elements{0, 3. - 4i, 3. + 4i, 0}));
  EXPECT_EQ(meaning("matrix coordinate complex symmetric\n2 2 1\n2 1 3 4\n"), (Elements{0, 3. + 4i, 3. + 4i, 0}));
  EXPECT_EQ(meaning("matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"), (Elements{0, 1, 1, 1}));
  EXPECT_EQ(meaning("matrix array real symmetric\n2 2\n1\n2\n3\n"), (Elements{1, 2, 2, 3}));
  EXPECT_EQ(meaning("matrix array real skew-symmetric\n3 3\n1\n2\n3\n"), (Elements{0, -1, -2, 1, 0, -3, 2, 3, 0}));
  EXPECT_EQ(meaning("matrix array complex hermitian\n2 2\n1 0\n2 5\n3 0\n"), (Elements{1, 2. - 5i, 2. + 5i, 3}));
}

TEST(Read, NumbersAsPeopleWriteThem) {
  const std::map<std::string, double> numbers{{".45", 0.45},
                                              {"-.45", -0.45},
                                              {"+1", 1},
                                              {"+.5", 0.5},
                                              {"7.", 7},
                                              {"1.0D+03", 1000},
                                              {"25d-2", 0.25},
                                              {"1E2", 100},
                                              {"007", 7},
                                              {"4.9e-324", 0x1p-1074},
                                              {"1e-400", 0},
                                              {"0.001e-9999999999", 0},
                                              {"Inf", HUGE_VAL},
                                              {"-INFINITY", -HUGE_VAL},
                                              {"0." + std::string(400, '0') + "1", 0},
                                              {"9007199254740993.000000000000000000001", 0x1p53 + 2}};
  for (const auto& [word, value] : numbers) {
    EXPECT_EQ(meaning("matrix coordinate real general\n1 1 1\n+1 01 " + word), Elements{value}) << word;
  }
  EXPECT_TRUE(std::isnan(meaning("vector array real general\n1\nNaN\n")[0].real()));
}

TEST(Read, EveryWayOfSavingGivesTheSameMatrix) {
  const std::string clean = "%%MatrixMarket matrix coordinate real general\n% note\n2 2 3\n1 1 1.5\n2 1 -2\n2 2 4\n";
  const std::string windows = replaced(clean, "\n", "\r\n");
  const std::map<std::string, std::string> ways{
      {"CRLF", windows},
      {"CR", replaced(clean, "\n", "\r")},
      {"CR CR LF", replaced(clean, "\n", "\r\r\n")},
      {"byte-order mark", "\xef\xbb\xbf" + clean},
      {"UTF-16 LE", "\xff\xfe" + utf16(windows, false)},
      {"UTF-16 BE", "\xfe\xff" + utf16(windows, true)},
      {"UTF-16 with no mark", utf16(clean, false)},
      {"tabs", replaced(clean, " ", "\t")},
      {"padding", replaced(clean, "\n", " \t\n  ")},
      {"blank lines", "\n" + replaced(clean, "\n", "\n\n")},
      {"comments among the data", replaced(clean, "1.5\n", "1.5 % first\n% then\n") + "% end"},
      {"Latin-1 comment", replaced(clean, "note", "\xe9t\xe9")},
      {"upper case", replaced(clean, "MatrixMarket matrix coordinate real", "MATRIXMARKET Matrix COORDINATE Real")},
      {"no final newline", clean.substr(0, clean.size() - 1)}};
  for (const auto& [way, bytes] : ways) EXPECT_EQ(elements_of(parse(bytes)), (Elements{1.5, 0, -2, 4})) << way;
  EXPECT_EQ(elements_of(Input(Scratch().file(clean, "matrice \xc3\xa9t\xc3\xa9 \xe8\xa1\x8c.txt"))),
            (Elements{1.5, 0, -2, 4}));
}

TEST(Read, ColumnsBeyond32Bits) {
  try {
    const auto a =
        csr_of(parse("%%MatrixMarket matrix coordinate real general\n2 2147483650 2\n2 2147483650 7\n2 1 3\n"));
    EXPECT_TRUE(same(a, {2, 2147483650, {0, 0, 2}, {0, 2147483649}, {3, 7}}));
  } catch (const Error& error) {
    ASSERT_EQ(error.status(), Status::out_of_memory) << error.what();
    GTEST_SKIP() << error.what();
  }
}

// The file spans many blocks and rounds, and its values make the order of a sum show.
TEST(Read, DuplicatesAreSummedInFileOrderWithAnyNumberOfThreads) {
  constexpr Index order = 700;
  constexpr Index entries = 60000;
  std::mt19937_64 rng(1);
  std::map<std::pair<Index, Index>, double> sums;
  std::ostringstream file;
  file.precision(17);
  file << "%%MatrixMarket matrix coordinate real symmetric\r\n" << order << ' ' << order << ' ' << entries << "\r\n";
  for (Index k = 0; k < entries; ++k) {
    const auto i = static_cast<Index>(rng() % order);
    const auto j = static_cast<Index>(rng() % std::min<Index>(i + 1, 40));
    const double value = std::ldexp(random_number<double>(rng), static_cast<int>(rng() % 40));
    file << i + 1 << ' ' << j + 1 << ' ' << value << "\r\n";
    sums[{j, i}] = sums[{i, j}] += value;
  }
  HostCsr<double> expected{order, order, std::vector<Index>(order + 1), {}, {}};
  for (const auto& [place, sum] : sums) {
    expected.col_indices.push_back(place.second);
    expected.values.push_back(sum);
    expected.row_offsets[place.first + 1] = std::ssize(expected.values);
  }
  const Scratch scratch;
  const std::string path = scratch.file(file.str());
  for (const int threads : {1, 2, 7}) EXPECT_TRUE(same(csr_of(Input(path, {.threads = threads})), expected)) << threads;
}

TEST(Read, AVectorSettlesDecimalCommas) {
  const Scratch scratch;
  const auto vector_of = [&](const std::string& text) {
    return read_vector<double>(Queue("cpu"), scratch.file(text, "b.csv")).to_host();
  };
  EXPECT_EQ(vector_of("1,5\r\n2,25\r\n"), (std::vector{1.5, 2.25}));
  EXPECT_EQ(vector_of("Last, in kN\n2\n-3,5\n1E-05\n"), (std::vector{2.0, -3.5, 1e-5}));
  EXPECT_EQ(vector_of("1,5\n"), (std::vector{1.0, 5.0}));
  for (const char* two_columns : {"x,y\n1,5\n2,25\n", "1,5\n2,-25\n", "1,5\n2,0.5\n", "1,5\n2,10\n"}) {
    EXPECT_TRUE(refused(Status::bad_input, {"2 x 2"}, [&] { return vector_of(two_columns); }));
  }
  EXPECT_TRUE(refused(Status::bad_input, {"thousands"}, [&] { return vector_of("1,250\n750\n"); }));
  EXPECT_NE(Input(scratch.file("1,5\n2,25\n", "b.csv"), {.expect_vector = true}).warning(), "");
  EXPECT_EQ(Input(scratch.file("1,5\n2\n", "b.csv"), {.expect_vector = true}).warning(), "");
}

}  // namespace
}  // namespace gabbro::test
