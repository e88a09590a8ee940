// Zip archives, read from the front so that a pipe will do.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/output_file.hpp"
#include "io/source.hpp"

namespace gabbro::impl {

// The next member of an archive. Its length may be written only after it, so its reader must know where to stop.
class ZipMember final : public Source {
 public:
  // Null once the members are over.
  static std::unique_ptr<ZipMember> next(Source& archive);

  ZipMember(Source& archive, std::string_view header);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] double stored_bytes() const override { return archive_->stored_bytes(); }

  // Checks that all of it was read, and was sound.
  void finish();

 private:
  std::size_t produce(std::span<char> to) override;

  Source* archive_;
  std::string path_;
  std::unique_ptr<Source> unpacked_;  // Null if it is stored as it is.
  bool described_after_ = false;
  bool wide_ = false;
  std::uint32_t declared_checksum_ = 0;
  std::uint64_t declared_size_ = 0;
  std::uint32_t checksum_ = 0;
  std::uint64_t size_ = 0;
};

// Stores members as they are, with 64-bit sizes.
class ZipWriter {
 public:
  explicit ZipWriter(OutputFile& file) : file_(&file) {}

  // The member holds `start`, then `rest`.
  void add(std::string_view path, std::string_view start, std::string_view rest);
  void finish();

 private:
  OutputFile* file_;
  std::uint64_t written_ = 0;
  std::uint64_t members_ = 0;
  std::string directory_;
};

}  // namespace gabbro::impl
