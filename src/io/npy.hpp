// One array in NumPy's format, as it lies in the file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/host_matrix.hpp"
#include "io/source.hpp"

namespace gabbro::impl {

class NpyArray {
 public:
  // Reads no further than the array's end. `name` starts each message. Only the part's rows are sure to be kept.
  NpyArray(Source& source, std::string name, const RowPart& part = {});

  [[nodiscard]] const std::vector<Index>& shape() const { return shape_; }
  [[nodiscard]] Index size() const { return size_; }

  // The distance in the file between neighbours along an axis.
  [[nodiscard]] Index stride(std::size_t axis) const;

  // Each of these refuses an array of another kind. Elements are counted in the file's order.
  [[nodiscard]] Field field() const;
  [[nodiscard]] Index integer(Index k) const;
  [[nodiscard]] std::string word() const;

  // Of an array that has a field.
  [[nodiscard]] Complex<double> value(Index k) const;

  [[nodiscard]] HostMatrix to_matrix(const ReadOptions& options) const;

 private:
  void parse_header(std::string_view header);
  void parse_type(std::string_view type);
  [[nodiscard]] bool touches_part(Index first, Index last) const;
  [[nodiscard]] const char* element(Index k) const;
  [[nodiscard]] std::uint64_t bits(const char* at, int bytes) const;
  [[nodiscard]] double real(const char* at, int bytes) const;

  std::string name_;
  RowPart part_;
  char kind_ = 0;
  int bytes_ = 0;  // Of an element.
  bool big_endian_ = false;
  bool fortran_order_ = false;
  std::vector<Index> shape_;
  Index size_ = 1;
  std::vector<std::string> pieces_;
};

// One array, or those of a sparse matrix under SciPy's names for them.
HostMatrix matrix_of_arrays(const std::map<std::string, NpyArray>& arrays, const std::string& name,
                            const ReadOptions& options);

}  // namespace gabbro::impl
