// Matrices stored by columns, and numbers, whose type is known only at run time.
#pragma once

#include <gabbro/modes.h>
#include <gabbro/view.h>

#include <array>
#include <cstdint>

namespace gabbro::lapack {

using Int = std::int32_t;  // Fortran's INTEGER.
using Index = std::int64_t;
using Matrix = gabbro_matrix_view;

inline bool is_complex(gabbro_type type) { return type == GABBRO_COMPLEX_FLOAT || type == GABBRO_COMPLEX_DOUBLE; }
inline bool is_single(gabbro_type type) { return type == GABBRO_FLOAT || type == GABBRO_COMPLEX_FLOAT; }
inline gabbro_type real_of(gabbro_type type) { return is_single(type) ? GABBRO_FLOAT : GABBRO_DOUBLE; }
inline gabbro_type complex_of(gabbro_type type) {
  return is_single(type) ? GABBRO_COMPLEX_FLOAT : GABBRO_COMPLEX_DOUBLE;
}

inline Index bytes_of(gabbro_type type) {
  return Index{is_single(type) || type == GABBRO_INT32 ? 4 : 8} * (is_complex(type) ? 2 : 1);
}

// The distance from 1 to the next number, and the least normal one.
inline double epsilon_of(gabbro_type type) { return is_single(type) ? 0x1p-23 : 0x1p-52; }
inline double least_normal_of(gabbro_type type) { return is_single(type) ? 0x1p-126 : 0x1p-1022; }

Matrix host_matrix(gabbro_type type, const void* data, Index rows, Index cols, Index leading);
Matrix host_column(gabbro_type type, const void* data, Index size);
gabbro_scalar_view host_scalar(gabbro_type type, const void* data);

// Views of a matrix, wherever it lies.
Matrix block(Matrix a, Index row, Index col, Index rows, Index cols);
Matrix top_rows(const Matrix& a, Index rows);
Matrix left_columns(const Matrix& a, Index cols);
Matrix diagonal_of(const Matrix& a);              // As a column.
gabbro_vector_view elements_of(const Matrix& a);  // Of a column, or of a matrix with no gaps.

// The rest takes matrices on the host.
char* element(const Matrix& a, Index row, Index col = 0);

// The real part, and for `part` 1 the imaginary one.
double read(gabbro_type type, const void* number, Index part = 0);
void write(gabbro_type type, void* number, double value);
bool equals(gabbro_type type, const void* number, double value);

// The position from 1, or 0 if there is none.
Int first_zero(const Matrix& column);

void fill(const Matrix& a, double value);

enum class Part : unsigned char { all, lower, upper, strictly_lower, strictly_upper };

inline Part part_of(gabbro_triangle triangle) { return triangle == GABBRO_LOWER ? Part::lower : Part::upper; }

// Between matrices with contiguous columns. It cannot fail.
void copy(const Matrix& from, const Matrix& to, Part part = Part::all) noexcept;

// A real value in any type, as a coefficient or a result.
class Number {
 public:
  Number(gabbro_type type, double value) : type_(type) { write(type, bytes_.data(), value); }

  [[nodiscard]] gabbro_scalar_view view() const { return host_scalar(type_, bytes_.data()); }
  [[nodiscard]] double value() const { return read(type_, bytes_.data()); }

 private:
  gabbro_type type_;
  alignas(16) mutable std::array<char, 16> bytes_{};
};

}  // namespace gabbro::lapack
