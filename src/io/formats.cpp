// Telling a file's format.
#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "io/gzip.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

using Reader = HostMatrix (*)(Source&, const ReadOptions&);

// A format that is told by bytes at a fixed place.
struct Signature {
  std::size_t offset;
  std::string_view bytes;
  const char* what;
};

constexpr auto foreign_formats = std::to_array<Signature>({
    {0, "MATLAB 5.0 MAT", "a MATLAB file; save the matrix as Matrix Market or CSV"},
    {0, "MATLAB 7.3 MAT", "a MATLAB file; save the matrix as Matrix Market or CSV"},
    {0, "\x89HDF", "an HDF5 file; save the matrix as Matrix Market, .npy or .npz"},
    {0, "\xd0\xcf\x11\xe0", "an Office document; save the sheet as CSV"},
    {0, "BZh", "packed with bzip2; unpack it first"},
    {1, "7zXZ", "packed with xz; unpack it first"},
    {0, "\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
});

bool has_at(Source& source, std::size_t offset, std::string_view bytes) {
  const std::string_view start = source.peek(offset + bytes.size());
  return !start.starts_with("%%") && start.substr(std::min(offset, start.size())) == bytes;
}

// The first few that are not blank.
std::vector<std::string_view> first_lines(std::string_view start) {
  constexpr std::size_t enough = 4;
  std::vector<std::string_view> lines;
  while (!start.empty() && lines.size() < enough) {
    const std::size_t end = std::min(start.find_first_of("\r\n"), start.size() - 1);
    const std::string_view line = trimmed(start.substr(0, end));
    if (!line.empty()) lines.push_back(line);
    start.remove_prefix(end + 1);
  }
  return lines;
}

Reader text_reader(Source& source) {
  constexpr std::size_t sample_bytes = 4096;
  const std::string start = lower_case(source.peek(sample_bytes));
  const auto lines = first_lines(start);
  for (std::size_t i = 1; i + 1 < lines.size(); ++i) {
    if (is_harwell_boeing_type(lines[i]) && lines[i + 1].starts_with('(')) return read_harwell_boeing;
  }
  if (start.find("%matrixmarket") != std::string::npos) return read_market;
  if (start.find('\0') != std::string::npos) {
    fail(Status::bad_input, source.name(), " holds binary data in no known format; it starts with ",
         excerpt(source.peek(16)));
  }
  // A damaged file of another format may pass for a table, so its name counts too.
  std::string name = lower_case(source.name());
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  if (name.ends_with(".mtx") || (!lines.empty() && lines[0].starts_with("%%"))) return read_market;
  for (const char* extension : {".rb", ".hb", ".rua", ".rsa", ".rra", ".cua", ".csa", ".pua", ".psa"}) {
    if (name.ends_with(extension)) return read_harwell_boeing;
  }
  return read_table;
}

// A checksum's verdict comes first: damage explains whatever else is wrong.
HostMatrix read_checked(Reader reader, Source& source, const ReadOptions& options) {
  HostMatrix a;
  try {
    a = reader(source, options);
  } catch (const Error&) {
    source.check_integrity();
    throw;
  }
  source.check_integrity();
  return a;
}

HostMatrix read_unpacked(std::unique_ptr<Source> bytes, const ReadOptions& options) {
  if (has_at(*bytes, 0, "\x93NUMPY")) return read_checked(read_npy, *bytes, options);
  if (has_at(*bytes, 0, "PK\x03\x04")) return read_checked(read_npz, *bytes, options);
  for (const auto& [offset, signature, what] : foreign_formats) {
    if (has_at(*bytes, offset, signature)) fail(Status::bad_input, bytes->name(), " is ", what);
  }
  const auto source = decode_text(std::move(bytes));
  return read_checked([](Source& from, const ReadOptions& how) { return text_reader(from)(from, how); }, *source,
                      options);
}

}  // namespace

HostMatrix read_any(std::unique_ptr<Source> bytes, const ReadOptions& options) {
  constexpr std::size_t tar_mark = 257;
  bytes = gunzip(std::move(bytes));
  // Text may have "mustard" there, but no zero byte.
  if (has_at(*bytes, tar_mark, "ustar") && bytes->peek(tar_mark).find('\0') != std::string_view::npos) {
    return read_checked(read_tar, *bytes, options);
  }
  return read_unpacked(std::move(bytes), options);
}

HostMatrix read_member(std::unique_ptr<Source> bytes, const ReadOptions& options) {
  return read_unpacked(gunzip(std::move(bytes)), options);
}

}  // namespace gabbro::impl
