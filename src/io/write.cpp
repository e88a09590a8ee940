#include "io/write.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <vector>

#include "core/copy.hpp"
#include "io/gzip.hpp"
#include "io/host_array.hpp"
#include "io/output_file.hpp"
#include "io/parallel.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

enum class FileFormat : u8 { market, market_gzip };

// A stream with no known extension gets Matrix Market.
FileFormat format_for(const std::string& path, const OutputFile& file) {
  const std::string name = lower_case(path);
  if (name.ends_with(".mtx.gz")) return FileFormat::market_gzip;
  require(name.ends_with(".mtx") || file.is_stream(), path,
          ": the extension names no format that can be written; use .mtx or .mtx.gz");
  return FileFormat::market;
}

// Appends the lines of entries first to last.
using FormatEntries = std::function<void(Index first, Index last, std::string& lines)>;

// The shortest digits that read back the same.
template <class Number>
void append(std::string& lines, Number number, char after) {
  std::array<char, 32> digits{};
  lines.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  lines.push_back(after);
}

// A float is written as the double that equals it, so that it reads back the same in either precision.
template <class T>
void append_value(std::string& lines, T value) {
  append(lines, double{real_part(value)}, has_imaginary<T> ? ' ' : '\n');
  if constexpr (has_imaginary<T>) append(lines, double{imag_part(value)}, '\n');
}

template <class T>
std::string banner(const char* format) {
  return text("%%MatrixMarket matrix ", format, has_imaginary<T> ? " complex" : " real", " general\n");
}

// Threads format and pack pieces, whose size is fixed so that the bytes do not depend on their number.
void write_text(const std::string& path, const std::string& header, Index entries, const FormatEntries& format,
                int threads) {
  constexpr Index piece_entries = 32768;
  OutputFile file(path);
  const bool packed = format_for(path, file) == FileFormat::market_gzip;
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
  file.commit();
}

template <class T>
HostArray<T> download(Queue& queue, const Array<T>& array) {
  HostArray<T> host(array.size());
  queue.download(array.data(), host.data(), host.size());
  return host;
}

template <class T, class I>
void write_csr(Queue& queue, const std::string& path, const Csr<T, I>& a, int threads) {
  const auto offsets = download(queue, a.offsets);
  const auto columns = download(queue, a.columns);
  const auto values = download(queue, a.values);
  const auto format = [&](Index first, Index last, std::string& lines) {
    const I* row_end = std::upper_bound(offsets.begin(), offsets.end(), first);
    for (Index k = first; k < last; ++k) {
      while (*row_end == k) ++row_end;
      append(lines, row_end - offsets.begin(), ' ');
      append(lines, Index{columns[k]} + 1, ' ');
      append_value(lines, values[k]);
    }
  };
  write_text(path, text(banner<T>("coordinate"), a.rows, ' ', a.cols, ' ', a.nnz(), '\n'), a.nnz(), format, threads);
}

}  // namespace

void check_destination(const std::string& path) {
  OutputFile file(path);
  format_for(path, file);
  file.probe();
}

template <class T>
void write_dense(Queue& queue, const std::string& path, MatrixView<const T> a, int threads) {
  check_fits_on_host(static_cast<double>(a.rows()) * static_cast<double>(a.cols()) * sizeof(T), "the matrix");
  const HostArray<T> values(a.rows() * a.cols());
  copy(queue, a, MatrixView<T>(values.view().data(), a.rows(), a.cols()));
  const auto format = [&](Index first, Index last, std::string& lines) {
    for (Index k = first; k < last; ++k) append_value(lines, values[k]);
  };
  write_text(path, text(banner<T>("array"), a.rows(), ' ', a.cols(), '\n'), values.size(), format, threads);
}

template <class T>
void write_sparse(Queue& queue, const std::string& path, const AnyCsr<T>& a, int threads) {
  std::visit([&](const auto& csr) { write_csr(queue, path, csr, threads); }, a);
}

#define GABBRO_INSTANTIATE(T)                                                         \
  template void write_dense<T>(Queue&, const std::string&, MatrixView<const T>, int); \
  template void write_sparse<T>(Queue&, const std::string&, const AnyCsr<T>&, int);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl
