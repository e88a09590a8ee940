// Other readers' test files, against the verdicts in their index and a plain reader of sound files.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "support/fixture.hpp"
#include "support/inputs.hpp"
#include "support/scratch.hpp"

namespace gabbro::test {
namespace {

using Value = std::complex<double>;
using Nonzeros = std::map<std::pair<Index, Index>, Value>;

class PlainReader {
 public:
  explicit PlainReader(std::string text) {
    std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
    std::istringstream lines(text);
    std::getline(lines, banner_);
    for (std::string line; std::getline(lines, line);) numbers_ << line.substr(0, line.find('%')) << ' ';
    rows = index();
    cols = has("vector") ? 1 : index();
    if (has("coordinate")) {
      for (Index count = index(); count > 0; --count) {
        const Index i = index() - 1;
        add(i, has("vector") ? 0 : index() - 1);
      }
      return;
    }
    for (Index j = 0; j < cols; ++j) {
      for (Index i = has("general") ? 0 : j + Index{has("skew")}; i < rows; ++i) add(i, j);
    }
  }

  Index rows = 0;
  Index cols = 0;
  Nonzeros entries;

 private:
  [[nodiscard]] bool has(const char* word) const { return banner_.find(word) != std::string::npos; }
  Index index() { return static_cast<Index>(number()); }
  double number() {
    std::string word;
    numbers_ >> word;
    return std::strtod(word.c_str(), nullptr);
  }

  void add(Index i, Index j) {
    Value value = has("pattern") ? 1 : number();
    if (has("complex")) value.imag(number());
    entries[{i, j}] += value;
    if (has("hermitian")) value = std::conj(value);
    if (i != j && !has("general")) entries[{j, i}] += has("skew") ? -value : value;
  }

  std::string banner_;
  std::stringstream numbers_;
};

// Zeros are left out, and NaNs become one number that compares equal.
Nonzeros comparable(Nonzeros entries) {
  std::erase_if(entries, [](const auto& entry) { return entry.second == Value(); });
  for (auto& [place, value] : entries) value = std::isnan(std::abs(value)) ? Value(-1e300, 1e300) : value;
  return entries;
}

void expect_right_values(const std::string& path) {
  const auto a = read_sparse<Value>(Queue("cpu"), path).to_host();
  Nonzeros entries;
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) entries[{i, a.col_indices[k]}] = a.values[k];
  }
  const PlainReader expected(contents(path));
  EXPECT_EQ(std::pair(a.rows, a.cols), std::pair(expected.rows, expected.cols));
  EXPECT_EQ(comparable(entries), comparable(expected.entries));
}

// One of these phrases must answer the reason that the index gives.
std::vector<std::string> phrases_for(const std::string& reason) {
  const std::map<std::string, std::vector<std::string>> phrases{
      {"no banner", {"not with a banner"}},
      {"unknown banner word", {"is unknown"}},
      {"banner incomplete", {"symmetry is missing"}},
      {"non-numeric value", {"is not a number"}},
      {"bad or out-of-range index", {"row index", "column index"}},
      {"bad size line", {"size line"}},
      {"size exceeds int64", {"64 bits"}},
      {"vector with symmetry", {"a vector cannot be"}},
      {"pattern with array", {"a pattern "}},
      {"symmetric but rectangular", {"must be square"}},
      {" declared", {"more entries than", "the file ends after", " is missing"}},
      {" expected", {"extra word", "value is missing"}}};
  for (const auto& [key, answers] : phrases) {
    if (reason.find(key) != std::string::npos) return answers;
  }
  return {};
}

// From the line's number on; empty if the text is accepted.
std::string fault_of(const std::string& text) try {
  const Input input(Scratch().file(text));
  return "";
} catch (const Error& error) {
  const std::string message = error.what();
  return message.substr(message.find("a.mtx") + 5);
}

// The line is the right one if the fault is the same without the lines after it, and another without that line too.
void expect_line_and_cause(const std::string& path, const std::string& reason) {
  const std::string fault = fault_of(contents(path));
  const auto says = [&](const std::string& phrase) { return fault.find(phrase) != std::string::npos; };
  EXPECT_TRUE(std::ranges::any_of(phrases_for(reason), says)) << fault;
  ASSERT_TRUE(fault.starts_with(", line "));
  std::istringstream lines(contents(path));
  std::string before;
  std::string line;
  for (int left = std::stoi(fault.substr(7)); left > 0; --left) {
    if (lines.tellg() > 0) before += line + '\n';
    ASSERT_TRUE(std::getline(lines, line)) << fault;
  }
  EXPECT_EQ(fault_of(before + line), fault);
  EXPECT_NE(fault_of(before), fault);
}

TEST(ReadCorpus, EachFileGetsItsVerdict) {
  const std::string folder = test_data("formats/");
  if (folder.empty()) GTEST_SKIP() << "GABBRO_TEST_DATA is not set";
  std::istringstream index(contents(folder + "INDEX.tsv"));
  std::map<std::string, int> counts;
  std::string rest;
  std::getline(index, rest);
  for (std::string file, verdict; index >> file >> verdict && std::getline(index, rest);) {
    SCOPED_TRACE(file + rest);
    ++counts[verdict];
    const std::string path = folder + file;
    if (verdict == "invalid") {
      EXPECT_TRUE(refused(Status::bad_input, {file + ", line "}, [&] { return Input(path); }));
      expect_line_and_cause(path, rest);
      continue;
    }
    try {
      expect_right_values(path);
    } catch (const Error& error) {
      EXPECT_TRUE(verdict == "lenient" && error.status() == Status::bad_input) << error.what();
    }
  }
  EXPECT_GT(counts["valid"], 0);
  EXPECT_GT(counts["invalid"], 0);
}

}  // namespace
}  // namespace gabbro::test
