// A writer for each format that docs/files.md lists.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/scalar.hpp"
#include "io/output_file.hpp"

namespace gabbro::impl {

// A matrix on the host in any scalar type, so that each writer is compiled once.
struct Outgoing {
  Index rows = 0;
  Index cols = 0;
  bool vector = false;
  bool complex = false;
  bool single = false;
  std::string_view values;  // A dense matrix's go by columns.

  // Empty for a dense matrix.
  std::string_view offsets;
  std::string_view columns;
  bool wide_indices = false;

  [[nodiscard]] bool dense() const { return offsets.empty(); }
  [[nodiscard]] Index value_bytes() const { return Index{single ? 4 : 8} * (complex ? 2 : 1); }
  [[nodiscard]] Index size() const { return std::ssize(values) / value_bytes(); }
  [[nodiscard]] Index offset(Index row) const { return index(offsets, row); }
  [[nodiscard]] Index column(Index k) const { return index(columns, k); }

  [[nodiscard]] double part(Index k, bool imaginary) const {
    const Index place = complex ? 2 * k + (imaginary ? 1 : 0) : k;
    return single ? double{reinterpret_cast<const float*>(values.data())[place]}
                  : reinterpret_cast<const double*>(values.data())[place];
  }

 private:
  [[nodiscard]] Index index(std::string_view array, Index k) const {
    return wide_indices ? reinterpret_cast<const i64*>(array.data())[k] : reinterpret_cast<const i32*>(array.data())[k];
  }
};

struct TextOptions {
  bool gzip = false;
  int threads = 1;
};

// Appends the lines of entries first to last.
using FormatEntries = std::function<void(Index first, Index last, std::string& lines)>;

void write_text(OutputFile& file, const std::string& header, Index entries, const FormatEntries& format,
                const TextOptions& options);

void write_market(OutputFile& file, const Outgoing& a, const TextOptions& options);
void write_npz(OutputFile& file, const Outgoing& a);

// Of a dense matrix.
void write_table(OutputFile& file, const Outgoing& a, char separator, const TextOptions& options);
void write_npy(OutputFile& file, const Outgoing& a);

}  // namespace gabbro::impl
