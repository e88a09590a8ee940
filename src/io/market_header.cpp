#include "io/market_header.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

#include "io/words.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

template <class Value>
struct Keyword {
  const char* word;
  Value value;
};

constexpr auto objects = std::to_array<Keyword<bool>>({{"matrix", false}, {"vector", true}});
constexpr auto formats = std::to_array<Keyword<bool>>({{"coordinate", false}, {"array", true}});
constexpr auto fields = std::to_array<Keyword<Field>>({{"real", Field::real},
                                                       {"double", Field::real},
                                                       {"complex", Field::complex},
                                                       {"integer", Field::integer},
                                                       {"unsigned-integer", Field::integer},
                                                       {"pattern", Field::pattern}});
constexpr auto symmetries = std::to_array<Keyword<Symmetry>>({{"general", Symmetry::general},
                                                              {"symmetric", Symmetry::symmetric},
                                                              {"skew-symmetric", Symmetry::skew},
                                                              {"hermitian", Symmetry::hermitian}});

template <class Table, class Value>
const char* word_for(const Table& table, Value value) {
  const auto found = std::ranges::find(table, value, &Keyword<Value>::value);
  return found == table.end() ? nullptr : found->word;
}

template <class Table>
auto keyword(Words& words, const char* what, const Table& table) {
  const std::string_view given = words.word();
  std::string known;
  for (const auto& [word, value] : table) {
    if (lower_case(given) == word) return value;
    known += text(known.empty() ? "" : ", ", word);
  }
  throw LineFault{text("the banner's ", what, given.empty() ? " is missing" : " " + excerpt(given) + " is unknown",
                       "; it must be one of: ", known)};
}

void parse_banner(Words& words, MarketHeader& header) {
  const std::string_view line = words.rest().substr(0, words.rest().find('\n'));
  if (line.find("\xc2\xa0") != std::string_view::npos) {
    throw LineFault{"the line holds no-break spaces, as text copied from a web page does; replace them with blanks"};
  }
  const std::string start = lower_case(words.word());
  if (start != "%%matrixmarket" && start != "%matrixmarket") {
    throw LineFault{text("this is not a Matrix Market file: it starts with ", excerpt(line),
                         ", not with a banner such as '%%MatrixMarket matrix coordinate real general'")};
  }
  header.vector = keyword(words, "object", objects);
  header.dense = keyword(words, "format", formats);
  header.field = keyword(words, "field", fields);
  header.symmetry = keyword(words, "symmetry", symmetries);
  if (!words.line_done()) throw LineFault{text("the banner has an extra word, ", excerpt(words.word()))};

  const char* symmetry = symmetry_name(header.symmetry);
  if (header.vector && header.symmetry != Symmetry::general) throw LineFault{text("a vector cannot be ", symmetry)};
  if (header.field != Field::pattern) return;
  if (header.dense) throw LineFault{"a pattern cannot be in array format, which lists values"};
  if (header.symmetry == Symmetry::skew || header.symmetry == Symmetry::hermitian) {
    throw LineFault{text("a pattern has no values, so it cannot be ", symmetry)};
  }
}

Index array_entries(const MarketHeader& header) {
  if (header.cols > 0 && header.rows > std::numeric_limits<Index>::max() / 2 / header.cols) {
    throw LineFault{text("an array of ", header.rows, " x ", header.cols, " is too large to count")};
  }
  if (header.symmetry == Symmetry::general) return header.rows * header.cols;
  return header.rows * (header.rows + (header.symmetry == Symmetry::skew ? -1 : 1)) / 2;
}

void parse_sizes(Words& words, MarketHeader& header) {
  header.rows = words.whole_number("size line's number of rows");
  header.cols = header.vector ? 1 : words.whole_number("size line's number of columns");
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    throw LineFault{text("a ", symmetry_name(header.symmetry), " matrix must be square, but this one is ", header.rows,
                         " x ", header.cols)};
  }
  header.entries = header.dense ? array_entries(header) : words.whole_number("size line's number of entries");
  if (!words.line_done()) {
    throw LineFault{text("the size line has an extra word, ", excerpt(words.word()),
                         header.dense ? "; a file that lists positions needs 'coordinate' in its banner" : "")};
  }
}

}  // namespace

MarketHeader read_market_header(LineReader& reader, const std::string& name) {
  constexpr std::size_t block_bytes = 4096;
  MarketHeader header;
  bool has_banner = false;
  Index line = 1;
  try {
    std::string block;
    for (Index bytes = 0; reader.next(block, block_bytes); bytes += static_cast<Index>(block.size())) {
      if (bytes > free_text_bytes) {
        throw LineFault{text("there is no size line within the limit of ", free_text_bytes, " bytes")};
      }
      for (Words words(block); !words.exhausted(); words.next_line(), ++line) {
        const bool no_data = words.line_done();
        if (!has_banner && words.rest().front() != '\n') {
          parse_banner(words, header);
          has_banner = true;
        } else if (!no_data) {
          parse_sizes(words, header);
          words.next_line();
          reader.put_back(words.rest());
          header.size_line = line;
          return header;
        }
      }
    }
  } catch (const LineFault& fault) {
    fail_at(name, line, fault.cause);
  }
  if (!has_banner) fail(Status::bad_input, name, " is empty");
  fail_at(name, line - 1, "the file ends before its size line; it may be truncated");
}

const char* field_name(Field field) { return word_for(fields, field); }
const char* symmetry_name(Symmetry symmetry) { return word_for(symmetries, symmetry); }

}  // namespace gabbro::impl
