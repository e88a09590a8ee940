// Reading and writing files, and generated problems. io.h describes each call.
#pragma once

#include <gabbro/io.h>

#include <functional>
#include <gabbro/handle.hpp>
#include <gabbro/matrix.hpp>
#include <gabbro/operator.hpp>
#include <gabbro/sparse.hpp>
#include <optional>
#include <string>
#include <utility>

namespace gabbro {

enum class Field : gabbro_field {
  real = GABBRO_FIELD_REAL,
  complex = GABBRO_FIELD_COMPLEX,
  integer = GABBRO_FIELD_INTEGER,
  pattern = GABBRO_FIELD_PATTERN,
};

enum class Symmetry : gabbro_symmetry {
  general = GABBRO_SYMMETRY_GENERAL,
  symmetric = GABBRO_SYMMETRY_SYMMETRIC,
  skew = GABBRO_SYMMETRY_SKEW,
  hermitian = GABBRO_SYMMETRY_HERMITIAN,
};

inline const char* name(Field field) { return gabbro_field_name(static_cast<gabbro_field>(field)); }
inline const char* name(Symmetry symmetry) { return gabbro_symmetry_name(static_cast<gabbro_symmetry>(symmetry)); }

struct ReadOptions {
  int threads = 0;
  bool finite_only = false;
  std::function<bool(double fraction)> progress{};  // Returns whether to go on. What it throws leaves the read.
  bool expect_vector = false;
  int part = 0;
  int parts = 0;
  Index part_block = 0;
  std::function<void(const std::string& warning)> warn{};  // It may throw, to refuse the file.
};

struct WriteOptions {
  int threads = 0;
};

namespace detail {

inline gabbro_read_options to_c(const ReadOptions& options) {
  auto c_options = sized<gabbro_read_options>();
  c_options.threads = options.threads;
  c_options.finite_only = options.finite_only ? 1 : 0;
  c_options.expect_vector = options.expect_vector ? 1 : 0;
  c_options.part = options.part;
  c_options.parts = options.parts;
  c_options.part_block = options.part_block;
  c_options.user = const_cast<ReadOptions*>(&options);
  if (options.warn) {
    c_options.warn = [](void* user, const char* warning) {
      return run_callback([&] {
        static_cast<const ReadOptions*>(user)->warn(warning);
        return 0;
      });
    };
  }
  if (options.progress) {
    c_options.progress = [](void* user, double fraction) {
      return run_callback([&] { return static_cast<const ReadOptions*>(user)->progress(fraction) ? 0 : 1; });
    };
  }
  return c_options;
}

inline gabbro_write_options to_c(const WriteOptions& options) {
  auto c_options = sized<gabbro_write_options>();
  c_options.threads = options.threads;
  return c_options;
}

}  // namespace detail

// A matrix on the host that has no scalar type yet. A shared handle.
class Input {
 public:
  // A file, "-" for standard input, or a generated problem such as "poisson7:64".
  explicit Input(const std::string& name, const ReadOptions& options = {}) {
    const auto c_options = detail::to_c(options);
    detail::check_callbacks([&] { return gabbro_input_read(name.c_str(), &c_options, handle_.out()); });
  }

  [[nodiscard]] gabbro_input* handle() const { return handle_.get(); }
  [[nodiscard]] std::string name() const { return describe().name; }
  [[nodiscard]] Index rows() const { return describe().rows; }
  [[nodiscard]] Index cols() const { return describe().cols; }
  [[nodiscard]] Index nnz() const { return describe().nnz; }
  [[nodiscard]] Field field() const { return static_cast<Field>(describe().field); }
  [[nodiscard]] Symmetry symmetry() const { return static_cast<Symmetry>(describe().symmetry); }
  [[nodiscard]] bool dense() const { return describe().dense != 0; }
  [[nodiscard]] Index first_row() const { return describe().first_row; }
  [[nodiscard]] Index whole_rows() const { return describe().whole_rows; }

  // Empty, or how else the file could be meant.
  [[nodiscard]] std::string warning() const {
    const char* words = describe().warning;
    return words == nullptr ? "" : words;
  }

  // Those that came in the same file, one a column.
  [[nodiscard]] std::optional<Input> right_hand_sides() const {
    Input sides;
    detail::check(gabbro_input_right_hand_sides(handle(), sides.handle_.out()));
    if (sides.handle() == nullptr) return std::nullopt;
    return sides;
  }

  template <class T>
  [[nodiscard]] SparseMatrix<T> to_sparse(const Queue& queue, const SparseOptions& options = {}) const {
    const auto c_options = detail::to_c(options);
    typename SparseMatrix<T>::Handle matrix;
    detail::check(gabbro_input_to_sparse(queue.handle(), handle(), type_tag<T>, &c_options, matrix.out()));
    return {queue, std::move(matrix)};
  }

  template <class T>
  [[nodiscard]] Matrix<T> to_matrix(const Queue& queue) const {
    auto matrix = Matrix<T>::uninitialized(queue, rows(), cols());
    detail::check(gabbro_input_to_matrix(queue.handle(), handle(), matrix.view().c_view()));
    return matrix;
  }

  // From one column or one row.
  template <class T>
  [[nodiscard]] Vector<T> to_vector(const Queue& queue) const {
    auto vector = Vector<T>::uninitialized(queue, rows() == 1 ? cols() : rows());
    detail::check(gabbro_input_to_vector(queue.handle(), handle(), vector.view().c_view()));
    return vector;
  }

 private:
  Input() = default;

  [[nodiscard]] gabbro_input_info describe() const {
    auto info = detail::sized<gabbro_input_info>();
    detail::check(gabbro_input_describe(handle(), &info));
    return info;
  }

  detail::Handle<gabbro_input, gabbro_input_retain, gabbro_input_release> handle_;
};

template <class T>
[[nodiscard]] SparseMatrix<T> read_sparse(const Queue& queue, const std::string& name,
                                          const SparseOptions& sparse_options = {},
                                          const ReadOptions& read_options = {}) {
  const auto c_read = detail::to_c(read_options);
  const auto c_sparse = detail::to_c(sparse_options);
  typename SparseMatrix<T>::Handle matrix;
  detail::check_callbacks(
      [&] { return gabbro_read_sparse(queue.handle(), name.c_str(), type_tag<T>, &c_sparse, &c_read, matrix.out()); });
  return {queue, std::move(matrix)};
}

template <class T>
[[nodiscard]] Matrix<T> read_matrix(const Queue& queue, const std::string& name, const ReadOptions& options = {}) {
  return Input(name, options).to_matrix<T>(queue);
}

template <class T>
[[nodiscard]] Vector<T> read_vector(const Queue& queue, const std::string& name, ReadOptions options = {}) {
  options.expect_vector = true;
  return Input(name, options).to_vector<T>(queue);
}

// A view or a host range, through a queue.
template <ReadableVector Elements>
void write(const Queue& queue, const std::string& path, const Elements& vector, const WriteOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  const VectorView<const detail::ValueOf<Elements>> view = vector;
  detail::check(gabbro_write_vector(queue.handle(), path.c_str(), view.c_view(), &c_options));
}

template <ReadableMatrix Elements>
void write(const Queue& queue, const std::string& path, const Elements& matrix, const WriteOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  const MatrixView<const detail::ValueOf<Elements>> view = matrix;
  detail::check(gabbro_write_matrix(queue.handle(), path.c_str(), view.c_view(), &c_options));
}

template <class T>
void write(const std::string& path, const Vector<T>& vector, const WriteOptions& options = {}) {
  write(vector.queue(), path, vector, options);
}

template <class T>
void write(const std::string& path, const Matrix<T>& matrix, const WriteOptions& options = {}) {
  write(matrix.queue(), path, matrix, options);
}

template <class T>
void write(const std::string& path, const SparseMatrix<T>& matrix, const WriteOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  detail::check(gabbro_write_sparse(matrix.queue().handle(), path.c_str(), matrix.handle(), &c_options));
}

inline void write(const std::string& path, const Input& input, const WriteOptions& options = {}) {
  const auto c_options = detail::to_c(options);
  detail::check(gabbro_write_input(path.c_str(), input.handle(), &c_options));
}

inline void check_writable(const std::string& path) { detail::check(gabbro_check_writable(path.c_str())); }

}  // namespace gabbro
