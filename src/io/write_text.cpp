// Writing Matrix Market and tables. A float is written as the double that equals it, so that it reads back the same in
// either precision.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "io/gzip.hpp"
#include "io/parallel.hpp"
#include "io/writers.hpp"

namespace gabbro::impl {
namespace {

// The shortest digits that read back the same.
template <class Number>
void append(std::string& lines, Number number) {
  std::array<char, 32> digits{};
  lines.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

template <class Number>
void append(std::string& lines, Number number, char after) {
  append(lines, number);
  lines.push_back(after);
}

// The row of a sparse matrix that holds its k-th entry.
Index row_of(const Outgoing& a, Index k) {
  Index row = 0;
  for (Index after = a.rows; after - row > 1;) {
    const Index middle = row + (after - row) / 2;
    (a.offset(middle) <= k ? row : after) = middle;
  }
  return row;
}

}  // namespace

// Threads format and pack pieces, whose size is fixed so that the bytes do not depend on their number.
void write_text(OutputFile& file, const std::string& header, Index entries, const FormatEntries& format,
                const TextOptions& options) {
  constexpr Index piece_entries = 32768;
  const bool packed = options.gzip;
  const int threads = options.threads;
  GzipFrame frame;
  if (packed) file.write(GzipFrame::header());

  const Index pieces = std::max<Index>(1, (entries + piece_entries - 1) / piece_entries);
  for (Index done = 0; done < pieces; done += threads) {
    std::vector<std::string> texts(static_cast<std::size_t>(std::min<Index>(threads, pieces - done)));
    std::vector<GzipPiece> gzipped(texts.size());
    run_tasks(threads, std::ssize(texts), [&](Index task) {
      const Index first = (done + task) * piece_entries;
      std::string lines = first == 0 ? header : "";
      format(first, std::min(entries, first + piece_entries), lines);
      if (packed) gzipped[static_cast<std::size_t>(task)] = gzip_piece(lines);
      texts[static_cast<std::size_t>(task)] = std::move(lines);
    });
    for (std::size_t i = 0; i < texts.size(); ++i) {
      file.write(packed ? gzipped[i].packed : texts[i]);
      if (packed) frame.count(gzipped[i]);
    }
  }
  if (packed) file.write(frame.trailer());
}

void write_market(OutputFile& file, const Outgoing& a, const TextOptions& options) {
  const auto format = [&](Index first, Index last, std::string& lines) {
    Index row = a.dense() ? 0 : row_of(a, first);
    for (Index k = first; k < last; ++k) {
      if (!a.dense()) {
        while (a.offset(row + 1) == k) ++row;
        append(lines, row + 1, ' ');
        append(lines, a.column(k) + 1, ' ');
      }
      append(lines, a.part(k, false), a.complex ? ' ' : '\n');
      if (a.complex) append(lines, a.part(k, true), '\n');
    }
  };
  const std::string header =
      text("%%MatrixMarket matrix ", a.dense() ? "array" : "coordinate", a.complex ? " complex" : " real", " general\n",
           a.rows, ' ', a.cols, a.dense() ? "" : text(' ', a.size()), '\n');
  write_text(file, header, a.size(), format, options);
}

void write_table(OutputFile& file, const Outgoing& a, char separator, const TextOptions& options) {
  // A point shows that "1,5" is no decimal fraction, and "0,1,2" no header.
  const bool needs_point =
      a.cols > 1 && ((a.cols == 2 && separator == ',') || (a.part(0, false) == 0 && a.part(a.rows, false) == 1));
  const auto format = [&](Index first, Index last, std::string& lines) {
    for (Index cell = first; cell < last; ++cell) {
      const Index col = cell % a.cols;
      const Index k = cell / a.cols + col * a.rows;
      append(lines, a.part(k, false));
      if (cell == 0 && needs_point && lines.find_first_not_of("-0123456789") == std::string::npos) lines += ".0";
      if (a.complex) {
        if (!std::signbit(a.part(k, true))) lines.push_back('+');
        append(lines, a.part(k, true), 'j');
      }
      lines.push_back(col + 1 == a.cols ? '\n' : separator);
    }
  };
  write_text(file, "", a.size(), format, options);
}

}  // namespace gabbro::impl
