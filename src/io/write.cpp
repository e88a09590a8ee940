#include "io/write.hpp"

#include <algorithm>

#include "core/copy.hpp"
#include "io/host_array.hpp"
#include "io/words.hpp"
#include "io/writers.hpp"

namespace gabbro::impl {
namespace {

enum class FileFormat : u8 { market, csv, tsv, npy, npz };

// A stream with no known extension gets Matrix Market.
std::pair<FileFormat, bool> format_and_gzip(const std::string& path, const OutputFile& file) {
  std::string name = lower_case(path);
  if (name.ends_with(".npy")) return {FileFormat::npy, false};
  if (name.ends_with(".npz")) return {FileFormat::npz, false};
  const bool gzip = name.ends_with(".gz");
  if (gzip) name.resize(name.size() - 3);
  if (name.ends_with(".mtx")) return {FileFormat::market, gzip};
  if (name.ends_with(".csv")) return {FileFormat::csv, gzip};
  if (name.ends_with(".tsv")) return {FileFormat::tsv, gzip};
  require(file.is_stream(), path,
          ": the extension names no format that can be written; use .mtx, .mtx.gz, .npy, .npz, .csv or .tsv");
  return {FileFormat::market, false};
}

template <class T>
std::string_view bytes_of(const HostArray<T>& array) {
  return {reinterpret_cast<const char*>(array.data()), static_cast<std::size_t>(array.size()) * sizeof(T)};
}

// Every element of a sparse matrix, by columns.
HostArray<char> elements_of(const Outgoing& a, const std::string& path) {
  const Index bytes = a.value_bytes();
  check_fits_on_host(static_cast<double>(a.rows) * static_cast<double>(a.cols) * static_cast<double>(bytes),
                     text(path, ", which unlike .mtx and .npz holds every zero,"));
  HostArray<char> elements(a.rows * a.cols * bytes);
  for (Index i = 0; i < a.rows; ++i) {
    for (Index k = a.offset(i); k < a.offset(i + 1); ++k) {
      std::copy_n(a.values.data() + k * bytes, bytes, elements.data() + (i + a.column(k) * a.rows) * bytes);
    }
  }
  return elements;
}

void write_file(const std::string& path, Outgoing a, int threads) {
  OutputFile file(path);
  const auto [format, gzip] = format_and_gzip(path, file);
  HostArray<char> elements;
  if (!a.dense() && format != FileFormat::market && format != FileFormat::npz) {
    elements = elements_of(a, path);
    a.values = bytes_of(elements);
    a.offsets = {};
  }
  if (format == FileFormat::market) {
    write_market(file, a, {.gzip = gzip, .threads = threads});
  } else if (format == FileFormat::npy) {
    write_npy(file, a);
  } else if (format == FileFormat::npz) {
    write_npz(file, a);
  } else {
    require(a.size() > 0, path, ": a table cannot keep the shape ", a.rows, " x ", a.cols, "; use .mtx or .npy");
    write_table(file, a, format == FileFormat::csv ? ',' : '\t', {.gzip = gzip, .threads = threads});
  }
  file.commit();
}

template <class T>
Outgoing outgoing(Index rows, Index cols, const HostArray<T>& values) {
  Outgoing a;
  a.rows = rows;
  a.cols = cols;
  a.complex = has_imaginary<T>;
  a.single = !is_double<RealOf<T>>;
  a.values = bytes_of(values);
  return a;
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
  Outgoing host = outgoing(a.rows, a.cols, values);
  host.offsets = bytes_of(offsets);
  host.columns = bytes_of(columns);
  host.wide_indices = sizeof(I) == sizeof(i64);
  write_file(path, host, threads);
}

}  // namespace

void check_destination(const std::string& path) {
  OutputFile file(path);
  format_and_gzip(path, file);
  file.probe();
}

template <class T>
void write_dense(Queue& queue, const std::string& path, MatrixView<const T> a, bool vector, int threads) {
  check_fits_on_host(static_cast<double>(a.rows()) * static_cast<double>(a.cols()) * sizeof(T), "the matrix");
  const HostArray<T> values(a.rows() * a.cols());
  copy(queue, a, MatrixView<T>(values.view().data(), a.rows(), a.cols()));
  Outgoing host = outgoing(a.rows(), a.cols(), values);
  host.vector = vector;
  write_file(path, host, threads);
}

template <class T>
void write_sparse(Queue& queue, const std::string& path, const AnyCsr<T>& a, int threads) {
  std::visit([&](const auto& csr) { write_csr(queue, path, csr, threads); }, a);
}

#define GABBRO_INSTANTIATE(T)                                                               \
  template void write_dense<T>(Queue&, const std::string&, MatrixView<const T>, bool, int); \
  template void write_sparse<T>(Queue&, const std::string&, const AnyCsr<T>&, int);
GABBRO_FOR_EACH_SCALAR(GABBRO_INSTANTIATE)
#undef GABBRO_INSTANTIATE

}  // namespace gabbro::impl
