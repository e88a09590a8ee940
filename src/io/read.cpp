#include "io/read.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "io/generate.hpp"
#include "io/market_read.hpp"

namespace gabbro::impl {
namespace {

// A format that is told by bytes at a fixed place.
struct Signature {
  std::size_t offset;
  std::string_view bytes;
  const char* what;
};

constexpr auto foreign_formats = std::to_array<Signature>({
    {257, "ustar", "a tar archive; unpack it, and name the .mtx file inside"},
    {0, "PK\x03\x04", "a zip archive, which may be an .npz or .xlsx file; save the matrix as Matrix Market"},
    {0, "\x93NUMPY", "a NumPy array; save it as Matrix Market, with scipy.io.mmwrite"},
    {0, "MATLAB", "a MATLAB file; save the matrix as Matrix Market"},
    {0, "BZh", "packed with bzip2; unpack it first"},
    {1, "7zXZ", "packed with xz; unpack it first"},
    {0, "\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
});

void refuse_foreign_format(Source& source) {
  for (const auto& [offset, bytes, what] : foreign_formats) {
    const std::string_view start = source.peek(offset + bytes.size());
    if (!start.starts_with("%%") && start.substr(std::min(offset, start.size())) == bytes) {
      fail(Status::bad_input, source.name(), " is ", what);
    }
  }
}

HostMatrix read_file(File file, const std::string& name, const ReadOptions& options) {
  auto bytes = open_source(std::move(file), name);
  refuse_foreign_format(*bytes);
  const auto source = decode_text(std::move(bytes));
  try {
    return read_market(*source, options);
  } catch (const Error&) {
    source->check_integrity();
    throw;
  }
}

}  // namespace

HostMatrix read_input(const std::string& name, const ReadOptions& options) {
  if (name.empty()) fail(Status::bad_input, "the file's name is empty");
  if (name == "-") return read_file(standard_input(), "standard input", options);

  const auto path = native_path(name);
  std::error_code unknown;
  const auto status = std::filesystem::status(path, unknown);
  const bool folder = std::filesystem::is_directory(status);
  if (folder || !std::filesystem::exists(status)) {
    if (auto generated = generate(name, options.threads)) return std::move(*generated);
  }
  if (folder) fail(Status::bad_input, name, " is a folder; name a file inside it");

  File file = open_file(path, "rb");
  if (!file) {
    const std::string cause = system_cause();
    const bool like_a_problem = name.find_first_of("/\\") == std::string::npos && name.find(':') < name.find('.');
    fail(Status::bad_input, name, ": cannot open it: ", cause,
         like_a_problem ? ". The generated problems are " + generated_names() : "");
  }
  return read_file(std::move(file), name, options);
}

}  // namespace gabbro::impl
