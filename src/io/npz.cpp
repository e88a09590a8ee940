// NumPy's archives: one dense array, or a sparse matrix as scipy.sparse.save_npz writes it.
#include <algorithm>

#include "io/entries.hpp"
#include "io/npy.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"
#include "io/zip.hpp"

namespace gabbro::impl {
namespace {

using Arrays = std::map<std::string, NpyArray>;

// What is wrong with the arrays is a LineFault.
class SparseArrays {
 public:
  SparseArrays(const Arrays& arrays, HostMatrix& a, const RowPart& part)
      : arrays_(&arrays), a_(&a), data_(&array("data")) {
    const NpyArray& shape = array("shape");
    if (shape.size() != 2) throw LineFault{text("it has ", shape.size(), " dimensions, but a matrix has two")};
    a.rows = shape.integer(0);
    a.cols = shape.integer(1);
    if (a.rows < 0 || a.cols < 0) throw LineFault{"the shape is negative"};
    check_shape_fits(a.rows, a.cols, a.name, part);
    a.field = data_->field();
  }

  void list(const AddEntry& add) const {
    const std::string format = array("format").word();
    if (format == "csr" || format == "csc" || format == "bsr") {
      list_compressed(format, add);
    } else if (format == "coo") {
      list_coordinates(add);
    } else if (format == "dia") {
      list_diagonals(add);
    } else {
      throw LineFault{text("the format ", excerpt(format), " is not one of: csr, csc, bsr, coo, dia")};
    }
  }

 private:
  [[nodiscard]] const NpyArray& array(const char* key) const {
    const auto found = arrays_->find(key);
    if (found == arrays_->end()) throw LineFault{text("the array '", key, "' of a sparse matrix is missing")};
    return found->second;
  }

  [[nodiscard]] const NpyArray& array(const char* key, Index size) const {
    const NpyArray& found = array(key);
    if (found.size() != size) throw LineFault{text("'", key, "' has ", found.size(), " elements, but needs ", size)};
    return found;
  }

  // The length of the first of them.
  [[nodiscard]] Index data_with_axes(std::size_t axes) const {
    if (data_->shape().size() != axes)
      throw LineFault{text("'data' has ", data_->shape().size(), " dimensions, not ", axes)};
    return data_->shape()[0];
  }

  static Index index(const NpyArray& indices, Index k, Index size) {
    const Index value = indices.integer(k);
    if (value < 0 || value >= size) throw LineFault{text("the index ", value, " is outside a dimension of ", size)};
    return value;
  }

  void list_compressed(const std::string& format, const AddEntry& add) const {
    const bool blocks = format == "bsr";
    const Index count = data_with_axes(blocks ? 3 : 1);
    const Index height = blocks ? data_->shape()[1] : 1;
    const Index width = blocks ? data_->shape()[2] : 1;
    if (height == 0 || width == 0 || a_->rows % height != 0 || a_->cols % width != 0) {
      throw LineFault{text("blocks of ", height, " x ", width, " do not tile the matrix")};
    }
    const bool by_columns = format == "csc";
    const Index lines = by_columns ? a_->cols : a_->rows / height;
    const Index line_length = by_columns ? a_->rows : a_->cols / width;
    const NpyArray& starts = array("indptr", lines + 1);
    const NpyArray& indices = array("indices", count);
    if (starts.integer(0) != 0) throw LineFault{"'indptr' does not start at 0"};
    const Index next = data_->stride(0);
    const Index down = data_->stride(1);
    const Index across = data_->stride(2);
    // SciPy allows unused room after the last line.
    for (Index line = 0, k = 0; line < lines; ++line) {
      const Index end = starts.integer(line + 1);
      if (end < k || end > count)
        throw LineFault{text("'indptr' goes from ", k, " to ", end, ", with ", count, " entries")};
      for (; k < end; ++k) {
        const Index place = index(indices, k, line_length);
        const Index top = by_columns ? place : line * height;
        const Index left = by_columns ? line : place * width;
        for (Index i = 0; i < height; ++i) {
          for (Index j = 0; j < width; ++j) add(top + i, left + j, data_->value(k * next + i * down + j * across));
        }
      }
    }
  }

  void list_coordinates(const AddEntry& add) const {
    const Index count = data_with_axes(1);
    const NpyArray& rows = array("row", count);
    const NpyArray& cols = array("col", count);
    for (Index k = 0; k < count; ++k) add(index(rows, k, a_->rows), index(cols, k, a_->cols), data_->value(k));
  }

  // A diagonal's zeros are padding, as SciPy takes them.
  void list_diagonals(const AddEntry& add) const {
    const NpyArray& offsets = array("offsets", data_with_axes(2));
    const Index length = std::min(data_->shape()[1], a_->cols);
    const Index down = data_->stride(0);
    const Index across = data_->stride(1);
    for (Index d = 0; d < offsets.size(); ++d) {
      const Index offset = std::clamp(offsets.integer(d), -a_->rows, a_->cols);
      for (Index j = std::max<Index>(0, offset); j < std::min(length, a_->rows + offset); ++j) {
        if (const auto value = data_->value(d * down + j * across); !is_zero(value)) add(j - offset, j, value);
      }
    }
  }

  const Arrays* arrays_;
  HostMatrix* a_;
  const NpyArray* data_;
};

}  // namespace

HostMatrix matrix_of_arrays(const Arrays& arrays, const std::string& name, const ReadOptions& options) {
  if (arrays.size() == 1) return arrays.begin()->second.to_matrix(options);
  if (!arrays.contains("format")) {
    fail(Status::bad_input, name, " holds ", arrays.size(),
         " arrays, but no sparse matrix; save one array, or use scipy.sparse.save_npz");
  }
  HostMatrix a;
  a.name = name;
  try {
    const SparseArrays sparse(arrays, a, options.part);
    fill_sparse(a, options, [&](const AddEntry& add) { sparse.list(add); });
  } catch (const LineFault& fault) {
    fail(Status::bad_input, name, ": ", fault.cause);
  }
  return a;
}

HostMatrix read_npz(Source& source, const ReadOptions& options) {
  constexpr std::size_t most_arrays = 8;
  Arrays arrays;
  while (const auto member = ZipMember::next(source)) {
    const std::string& path = member->path();
    if (!path.ends_with(".npy")) {
      fail(Status::bad_input, source.name(), " is a zip archive that holds ", excerpt(path),
           ", and so no .npz file; unpack it, or if it is a workbook save the sheet as CSV");
    }
    const std::string key = path.substr(0, path.size() - 4);
    if (arrays.size() == most_arrays || arrays.contains(key)) {
      fail(Status::bad_input, source.name(), " holds more arrays than one matrix has");
    }
    arrays.emplace(key, NpyArray(*member, text(source.name(), ", array ", excerpt(key))));
    member->finish();
  }
  return matrix_of_arrays(arrays, source.name(), options);
}

}  // namespace gabbro::impl
