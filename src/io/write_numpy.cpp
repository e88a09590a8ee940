// Writing .npy and .npz, in the matrix's own type and the machine's byte order.
#include <array>
#include <bit>

#include "io/writers.hpp"
#include "io/zip.hpp"

namespace gabbro::impl {
namespace {

std::string number_type(char kind, Index bytes) {
  return text(std::endian::native == std::endian::little ? '<' : '>', kind, bytes);
}

std::string value_type(const Outgoing& a) { return number_type(a.complex ? 'c' : 'f', a.value_bytes()); }

// `lengths` is the inside of a Python tuple.
std::string header(const std::string& type, const std::string& lengths, bool by_columns = false) {
  constexpr std::size_t alignment = 64;
  constexpr std::string_view start("\x93NUMPY\x01\0", 8);
  std::string dictionary =
      text("{'descr': '", type, "', 'fortran_order': ", by_columns ? "True" : "False", ", 'shape': (", lengths, "), }");
  dictionary.append(alignment - 1 - (start.size() + 2 + dictionary.size()) % alignment, ' ');
  dictionary.push_back('\n');
  return text(start, static_cast<char>(dictionary.size()), '\0', dictionary);
}

std::string dense_header(const Outgoing& a) {
  return header(value_type(a), a.vector ? text(a.rows, ',') : text(a.rows, ", ", a.cols), !a.vector);
}

}  // namespace

void write_npy(OutputFile& file, const Outgoing& a) {
  file.write(dense_header(a));
  file.write(a.values);
}

void write_npz(OutputFile& file, const Outgoing& a) {
  ZipWriter zip(file);
  if (a.dense()) {
    zip.add("arr_0.npy", dense_header(a), a.values);
  } else {
    const std::string index_type = number_type('i', a.wide_indices ? 8 : 4);
    const std::array<i64, 2> shape{a.rows, a.cols};
    zip.add("indices.npy", header(index_type, text(a.size(), ',')), a.columns);
    zip.add("indptr.npy", header(index_type, text(a.rows + 1, ',')), a.offsets);
    zip.add("format.npy", header("|S3", ""), "csr");
    zip.add("shape.npy", header(number_type('i', 8), "2,"),
            {reinterpret_cast<const char*>(shape.data()), sizeof(shape)});
    zip.add("data.npy", header(value_type(a), text(a.size(), ',')), a.values);
  }
  zip.finish();
}

}  // namespace gabbro::impl
