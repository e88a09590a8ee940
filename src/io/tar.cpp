// A tar archive as SuiteSparse has them: NAME/NAME.mtx, perhaps NAME/NAME_b.mtx, and others that are passed over.
#include <algorithm>
#include <optional>

#include "io/readers.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

constexpr std::size_t block_bytes = 512;

class TarMember final : public Source {
 public:
  // `left` counts the member's bytes that are still in the archive.
  TarMember(Source& archive, const std::string& path, std::uint64_t& left)
      : Source(archive.name() + ":" + path), archive_(&archive), left_(&left) {}

  [[nodiscard]] double stored_bytes() const override { return archive_->stored_bytes(); }

 private:
  std::size_t produce(std::span<char> to) override {
    const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(to.size(), *left_));
    if (archive_->read(to.first(count)) < count) fail(Status::bad_input, name(), ": the archive is truncated");
    *left_ -= count;
    return count;
  }

  Source* archive_;
  std::uint64_t* left_;
};

std::string until_zero(std::string_view field) { return std::string(field.substr(0, field.find('\0'))); }

// Octal, or binary if its first bit is set.
std::uint64_t header_number(std::string_view field) {
  std::uint64_t value = 0;
  if (field.front() == '\x80') {
    for (const char c : field.substr(1)) value = value << 8 | static_cast<unsigned char>(c);
    return value;
  }
  const std::string_view digits = trimmed(field);
  std::from_chars(digits.data(), digits.data() + digits.size(), value, 8);
  return value;
}

class TarReader {
 public:
  explicit TarReader(Source& archive) : archive_(&archive) {}

  // Moves to the next ordinary file, and gives its path. Nothing at the end.
  std::optional<std::string> next() {
    constexpr std::uint64_t longest_note = 1 << 20;
    std::string path;
    std::uint64_t size = 0;
    while (true) {
      TarMember(*archive_, "a member", left_).drain();
      archive_->take(padding_, "a tar member");
      const std::string header = archive_->take(block_bytes, "a tar header");
      if (header.find_first_not_of('\0') == std::string::npos) return std::nullopt;
      check(header);
      const char type = header[156];
      const bool note = type == 'x' || type == 'L';
      left_ = size > 0 && !note ? size : header_number(header.substr(124, 12));
      padding_ = static_cast<std::size_t>((block_bytes - left_ % block_bytes) % block_bytes);
      if (type == '0' || type == '\0') return path.empty() ? path_in(header) : path;
      if (!note || left_ > longest_note) {
        path.clear();
        size = 0;
        continue;
      }
      // A long name or a large size for the next member.
      const std::string notes = archive_->take(static_cast<std::size_t>(std::exchange(left_, 0)), "a tar header");
      if (type == 'L') path = until_zero(notes);
      if (const auto value = noted(notes, " path=")) path = *value;
      if (const auto value = noted(notes, " size="))
        std::from_chars(value->data(), value->data() + value->size(), size);
    }
  }

  std::unique_ptr<Source> open(std::string path) {
    std::ranges::replace_if(path, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '?');
    return std::make_unique<TarMember>(*archive_, path, left_);
  }

 private:
  static std::optional<std::string_view> noted(std::string_view notes, std::string_view key) {
    const std::size_t at = notes.find(key);
    if (at == std::string_view::npos) return std::nullopt;
    notes.remove_prefix(at + key.size());
    return notes.substr(0, notes.find('\n'));
  }

  static std::string path_in(std::string_view header) {
    const std::string folder = header[262] == '\0' ? until_zero(header.substr(345, 155)) : "";
    return (folder.empty() ? "" : folder + "/") + until_zero(header.substr(0, 100));
  }

  void check(std::string header) const {
    const std::uint64_t declared = header_number(header.substr(148, 8));
    header.replace(148, 8, 8, ' ');
    std::uint64_t sum = 0;
    for (const char c : header) sum += static_cast<unsigned char>(c);
    if (sum != declared) fail(Status::bad_input, archive_->name(), ": a tar header is corrupt");
  }

  Source* archive_;
  std::uint64_t left_ = 0;
  std::size_t padding_ = 0;
};

struct MatrixName {
  std::string folder;  // The innermost.
  std::string stem;
};

// Nothing for a file that is no matrix, or is one of macOS's hidden companions.
std::optional<MatrixName> matrix_name(std::string path) {
  if (path.ends_with(".gz")) path.resize(path.size() - 3);
  const std::size_t start = path.rfind('/') + 1;
  const std::size_t dot = path.rfind('.');
  if (dot == std::string::npos || dot <= start || path[start] == '.') return std::nullopt;
  constexpr std::string_view extensions = ".mtx.rb.hb.rua.rsa.rra.cua.csa.pua.psa.npy.npz.csv.tsv.";
  if (extensions.find(lower_case(path.substr(dot)) + ".") == std::string_view::npos) return std::nullopt;
  const std::string folders = path.substr(0, start == 0 ? 0 : start - 1);
  return MatrixName{.folder = folders.substr(folders.rfind('/') + 1), .stem = path.substr(start, dot - start)};
}

}  // namespace

HostMatrix read_tar(Source& source, const ReadOptions& options) {
  TarReader tar(source);
  // Members come in any order, so a right-hand side may come before its matrix.
  std::optional<std::pair<std::string, HostMatrix>> matrix;
  std::optional<std::pair<std::string, HostMatrix>> sides;
  while (const auto path = tar.next()) {
    const auto name = matrix_name(*path);
    if (!name) continue;
    const bool own_name = name->stem == name->folder;
    const bool side = !own_name && name->stem.ends_with("_b");
    const std::string owner = matrix ? matrix->first : name->folder;
    if (name->stem.starts_with(owner + "_") && name->stem != owner + "_b" && !own_name) continue;
    auto& place = side ? sides : matrix;
    if (place) {
      fail(Status::bad_input, source.name(), " holds both ", excerpt(place->first), " and ", excerpt(name->stem),
           "; unpack it, and name one file");
    }
    ReadOptions of_member = options;
    if (side) of_member.part.spares_one_row = true;
    place.emplace(name->stem, read_member(tar.open(*path), of_member));
  }
  if (!matrix) fail(Status::bad_input, source.name(), " is a tar archive with no matrix, such as NAME/NAME.mtx, in it");
  if (sides && sides->first == matrix->first + "_b") {
    matrix->second.right_hand_sides = std::make_unique<HostMatrix>(std::move(sides->second));
  }
  return std::move(matrix->second);
}

}  // namespace gabbro::impl
