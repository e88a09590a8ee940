// Looking at what was read, in double precision whatever the device under test can do.
#pragma once

#include <complex>
#include <gabbro/io.hpp>
#include <vector>

namespace gabbro::test {

using Elements = std::vector<std::complex<double>>;

// By rows.
inline Elements elements_of(const Input& input) {
  return input.to_matrix<std::complex<double>>(Queue("cpu")).to_host(Layout::row_major);
}

inline HostCsr<double> csr_of(const Input& input) { return input.to_sparse<double>(Queue("cpu")).to_host(); }

template <class T>
bool same(const HostCsr<T>& a, const HostCsr<T>& b) {
  return a.rows == b.rows && a.cols == b.cols && a.row_offsets == b.row_offsets && a.col_indices == b.col_indices &&
         a.values == b.values;
}

}  // namespace gabbro::test
