// A plain reference in complex double, and operands as a MAGMA program holds them.
#pragma once

#include <gtest/gtest.h>
#include <magma_v2.h>

#include <algorithm>
#include <complex>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

namespace magma_test {

using Z = std::complex<double>;

extern magma_queue_t queue;

inline constexpr magma_uplo_t triangles[] = {MagmaLower, MagmaUpper};
inline constexpr magma_trans_t ops[] = {MagmaNoTrans, MagmaTrans, MagmaConjTrans};

struct Mat {
  Mat(int m, int n) : rows(m), cols(n), values(static_cast<std::size_t>(m) * n) {}

  Z& operator()(int i, int j = 0) { return values[i + j * rows]; }
  Z operator()(int i, int j = 0) const { return values[i + j * rows]; }

  int rows;
  int cols;
  std::vector<Z> values;
};

Mat operator*(const Mat& a, const Mat& b);
Mat operator*(Z alpha, Mat a);
Mat operator+(Mat a, const Mat& b);
Mat op(magma_trans_t trans, const Mat& a);
inline Mat adjoint(const Mat& a) { return op(MagmaConjTrans, a); }
Mat identity(int rows, int cols);
Mat corner(const Mat& a, int rows, int cols);
Mat diagonal_matrix(const Mat& column);
Mat diagonal_of(const Mat& a);
double norm(const Mat& a);

// Zeros, or the elements of `rest`, take the other triangle's place.
Mat triangle(magma_uplo_t uplo, Mat a, magma_diag_t diag = MagmaNonUnit);
Mat overlay(magma_uplo_t uplo, const Mat& a, Mat rest);

// What factors in LAPACK's formats multiply out to. No pivots mean no exchanges.
Mat from_lu(const Mat& factors, const int* pivots);
Mat from_cholesky(magma_uplo_t uplo, const Mat& factor);
Mat from_bunch_kaufman(magma_uplo_t uplo, const Mat& factors, const int* pivots);
Mat q_of(const Mat& factors, const Mat& tau);

// The numbers of one precision.
struct Field {
  bool complex;
  bool single;

  // Elements that every precision holds exactly.
  [[nodiscard]] Mat random(int rows, int cols) const;
  [[nodiscard]] Mat dominant(int rows, int cols) const;
  [[nodiscard]] Mat hermitian(int n) const;
  [[nodiscard]] Mat definite(int n) const;
  [[nodiscard]] Z number(double re, double im) const { return {re, complex ? im : 0}; }

  // Within 50 eps of the expected norm, or of `scale` if that is more.
  [[nodiscard]] testing::AssertionResult near(const Mat& found, const Mat& expected, double scale = 0) const;
  [[nodiscard]] testing::AssertionResult near(Z found, Z expected) const;
  [[nodiscard]] testing::AssertionResult solves(const Mat& a, const Mat& x, const Mat& b) const;

  void store(void* array, int i, Z value) const;
  [[nodiscard]] Z load(const void* array, int i) const;
  [[nodiscard]] int bytes() const { return (complex ? 2 : 1) * (single ? 4 : 8); }
};

template <class T>
inline constexpr Field field_of{!std::is_floating_point_v<T>, sizeof(T) == (std::is_floating_point_v<T> ? 4 : 8)};

enum class Place { device, host };

// Memory that starts with these bytes.
class Memory {
 public:
  Memory(const void* contents, std::size_t bytes, Place place);

  [[nodiscard]] void* data() const { return memory_.get(); }
  void read(void* to) const;

 private:
  std::shared_ptr<void> memory_;
  std::size_t bytes_;
  Place place_;
};

// A matrix with padding below its columns, which reading it finds untouched.
class Stored {
 public:
  Stored(Field field, const Mat& a, Place place);

  [[nodiscard]] Mat get() const;

  int ld;

 protected:
  Field field_;
  Mat shape_;
  Memory memory_;
};

template <class T>
struct Buffer : Stored {
  explicit Buffer(const Mat& a, Place place = Place::device) : Stored(field_of<T>, a, place) {}
  operator T*() const { return static_cast<T*>(memory_.data()); }
};

// Integers or pointers on the device.
template <class T>
struct Table : Memory {
  explicit Table(const std::vector<T>& values)
      : Memory(static_cast<const void*>(values.data()), values.size() * sizeof(T), Place::device),
        size(values.size()) {}
  operator T*() const { return static_cast<T*>(data()); }

  [[nodiscard]] std::vector<T> get() const {
    std::vector<T> values(size);
    read(static_cast<void*>(values.data()));
    return values;
  }

  std::size_t size;
};

template <class T>
T scalar(Z value) {
  T made{};
  field_of<T>.store(&made, 0, value);
  return made;
}

template <class T>
Z widened(T value) {
  return field_of<T>.load(&value, 0);
}

// What a call writes to standard error, or to standard output.
std::string complaint(const std::function<void()>& call);
std::string output(const std::function<void()>& call);

bool on_cpu();

}  // namespace magma_test

#define EXPECT_NEAR_TO(...) EXPECT_TRUE(field.near(__VA_ARGS__))
#define EXPECT_SOLVES(...) EXPECT_TRUE(field.solves(__VA_ARGS__))
#define EXPECT_SAYS(words, ...) EXPECT_PRED_FORMAT2(testing::IsSubstring, words, complaint([&] { __VA_ARGS__; }))
