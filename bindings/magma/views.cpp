#include "magma/views.hpp"

#include <array>
#include <cctype>
#include <cstring>

namespace gabbro::magma {
namespace {

[[noreturn]] void refuse(const char* name, int value, const char* choices) {
  fail(MAGMA_ERR_ILLEGAL_VALUE, std::string(name) + " is " + std::to_string(value) + ", but must be " + choices);
}

template <class Real>
Number load_as(Array array, Index i) {
  std::array<Real, 2> parts{};
  const Index bytes = bytes_of(array.type);
  std::memcpy(parts.data(), static_cast<const char*>(array.data) + i * bytes,
              is_complex(array.type) ? sizeof parts : sizeof(Real));
  return {parts[0], parts[1]};
}

template <class Real>
void store_as(Array array, Index i, Number value) {
  const std::array parts{static_cast<Real>(value.re), static_cast<Real>(value.im)};
  const Index bytes = bytes_of(array.type);
  std::memcpy(static_cast<char*>(array.data) + i * bytes, parts.data(),
              is_complex(array.type) ? sizeof parts : sizeof(Real));
}

struct Word {
  int option;
  const char* text;
};

constexpr Word words[] = {{MagmaNoTrans, MagmaNoTransStr},
                          {MagmaTrans, MagmaTransStr},
                          {MagmaConjTrans, MagmaConjTransStr},
                          {MagmaUpper, MagmaUpperStr},
                          {MagmaLower, MagmaLowerStr},
                          {MagmaFull, "General"},
                          {MagmaFull, MagmaFullStr},
                          {MagmaNonUnit, MagmaNonUnitStr},
                          {MagmaUnit, MagmaUnitStr},
                          {MagmaLeft, MagmaLeftStr},
                          {MagmaRight, MagmaRightStr},
                          {MagmaBothSides, "Both"},
                          {MagmaOneNorm, MagmaOneNormStr},
                          {MagmaOneNorm, "One"},
                          {MagmaTwoNorm, "2"},
                          {MagmaFrobeniusNorm, MagmaFrobeniusNormStr},
                          {MagmaFrobeniusNorm, "Euclidean"},
                          {MagmaInfNorm, MagmaInfNormStr},
                          {MagmaMaxNorm, MagmaMaxNormStr},
                          {MagmaNoVec, MagmaNoVecStr},
                          {MagmaVec, MagmaVecStr},
                          {MagmaIVec, "IVec"},
                          {MagmaAllVec, MagmaAllVecStr},
                          {MagmaSomeVec, MagmaSomeVecStr},
                          {MagmaOverwriteVec, MagmaOverwriteVecStr}};

// A letter that is none gives 0, which every routine refuses.
template <class Option>
Option option_of(const char* routine, char letter, Option first, Option last) {
  for (const Word& word : words) {
    const bool matches = *word.text == std::toupper(static_cast<unsigned char>(letter));
    if (matches && word.option >= first && word.option <= last) return static_cast<Option>(word.option);
  }
  report(routine, std::string{'\'', letter, '\''}.append(" is not one of LAPACK's letters for this option"));
  return {};  // NOLINT(bugprone-invalid-enum-default-initialization)
}

}  // namespace

Index bytes_of(gabbro_type type) {
  const Index part = real_type(type) == GABBRO_FLOAT || type == GABBRO_INT32 ? 4 : 8;
  return is_complex(type) ? 2 * part : part;
}

gabbro_type real_type(gabbro_type type) {
  if (type == GABBRO_COMPLEX_FLOAT) return GABBRO_FLOAT;
  return type == GABBRO_COMPLEX_DOUBLE ? GABBRO_DOUBLE : type;
}

gabbro_type complex_type(gabbro_type type) {
  return real_type(type) == GABBRO_FLOAT ? GABBRO_COMPLEX_FLOAT : GABBRO_COMPLEX_DOUBLE;
}

Number load(Array array, Index i) {
  return real_type(array.type) == GABBRO_FLOAT ? load_as<float>(array, i) : load_as<double>(array, i);
}

void store(Array array, Index i, Number value) {
  if (real_type(array.type) == GABBRO_FLOAT) return store_as<float>(array, i, value);
  store_as<double>(array, i, value);
}

Scalar constant(gabbro_type type, int value) {
  static const magmaFloatComplex singles[] = {{-1, 0}, {0, 0}, {1, 0}};
  static const magmaDoubleComplex doubles[] = {{-1, 0}, {0, 0}, {1, 0}};
  return host_scalar(real_type(type) == GABBRO_FLOAT ? Array(type, &singles[value + 1])
                                                     : Array(type, &doubles[value + 1]));
}

Matrix block(const Matrix& a, Index row, Index col, Index rows, Index cols) {
  Matrix part{a.type, a.data, rows, cols, a.row_stride, a.col_stride};
  part.data.offset += (row * a.row_stride + col * a.col_stride) * bytes_of(a.type);
  return part;
}

gabbro_op op(magma_trans_t trans) {
  if (!is_op(trans)) refuse("trans", trans, "MagmaNoTrans, MagmaTrans or MagmaConjTrans");
  if (trans == MagmaNoTrans) return GABBRO_OP_NONE;
  return trans == MagmaTrans ? GABBRO_OP_TRANSPOSE : GABBRO_OP_ADJOINT;
}

gabbro_triangle triangle(magma_uplo_t uplo) {
  if (!is_triangle(uplo)) refuse("uplo", uplo, "MagmaLower or MagmaUpper");
  return uplo == MagmaLower ? GABBRO_LOWER : GABBRO_UPPER;
}

gabbro_diagonal unit(magma_diag_t diag) {
  if (diag != MagmaUnit && diag != MagmaNonUnit) refuse("diag", diag, "MagmaUnit or MagmaNonUnit");
  return diag == MagmaUnit ? GABBRO_DIAGONAL_UNIT : GABBRO_DIAGONAL_STORED;
}

gabbro_side from_side(magma_side_t side) {
  if (side != MagmaLeft && side != MagmaRight) refuse("side", side, "MagmaLeft or MagmaRight");
  return side == MagmaLeft ? GABBRO_LEFT : GABBRO_RIGHT;
}

gabbro_norm norm_kind(magma_norm_t norm) {
  switch (norm) {
    case MagmaOneNorm:
      return GABBRO_NORM_ONE;
    case MagmaInfNorm:
      return GABBRO_NORM_INFINITY;
    case MagmaFrobeniusNorm:
      return GABBRO_NORM_FROBENIUS;
    case MagmaMaxNorm:
      return GABBRO_NORM_LARGEST;
    default:
      not_covered("norm", norm);
  }
}

}  // namespace gabbro::magma

using namespace gabbro::magma;

const char* lapack_const_str(int option) {
  for (const Word& word : words) {
    if (word.option == option) return word.text;
  }
  report(__func__, std::to_string(option) + " is not an option that has a letter");
  return "?";
}

magma_trans_t magma_trans_const(char letter) { return option_of(__func__, letter, MagmaNoTrans, MagmaConjTrans); }
magma_uplo_t magma_uplo_const(char letter) { return option_of(__func__, letter, MagmaUpper, MagmaFull); }
magma_diag_t magma_diag_const(char letter) { return option_of(__func__, letter, MagmaNonUnit, MagmaUnit); }
magma_side_t magma_side_const(char letter) { return option_of(__func__, letter, MagmaLeft, MagmaBothSides); }
magma_norm_t magma_norm_const(char letter) { return option_of(__func__, letter, MagmaOneNorm, MagmaMaxNorm); }
magma_vec_t magma_vec_const(char letter) { return option_of(__func__, letter, MagmaNoVec, MagmaOverwriteVec); }
