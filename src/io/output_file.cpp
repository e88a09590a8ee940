#include "io/output_file.hpp"

#include <cerrno>
#include <charconv>
#include <random>

#include "runtime/error.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace gabbro::impl {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

int descriptor_named(const fs::path& /*path*/) { return -1; }
File share_descriptor(int /*descriptor*/) { return nullptr; }
bool may_write(const fs::path& path) { return _waccess(path.c_str(), 2) == 0; }
bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
void inherit_access(std::FILE* /*file*/, const fs::path& /*from*/) {}

#else

// Opening /dev/fd/N anew would not share its position, and the process's later output would overwrite ours.
int descriptor_named(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", error)) return -1;
  const std::string number = path.filename().string();
  int descriptor = -1;
  const auto result = std::from_chars(number.data(), number.data() + number.size(), descriptor);
  return result.ptr == number.data() + number.size() ? descriptor : -1;
}

File share_descriptor(int descriptor) {
  const int copy = dup(descriptor);
  File file(copy < 0 ? nullptr : fdopen(copy, "wb"));
  if (!file && copy >= 0) close(copy);
  return file;
}

bool may_write(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

// Some file systems have no fsync.
bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP; }

// As far as this user and this file system allow.
void inherit_access(std::FILE* file, const fs::path& from) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return;
  [[maybe_unused]] const bool owned = fchown(fileno(file), old.st_uid, old.st_gid) == 0 ||
                                      fchown(fileno(file), static_cast<uid_t>(-1), old.st_gid) == 0;
  fchmod(fileno(file), old.st_mode & 0777U);
}

#endif

}  // namespace

OutputFile::OutputFile(std::string name) : name_(std::move(name)), destination_(native_path(name_)) {
  constexpr int most_links = 40;
  require(!name_.empty(), "the output file's name is empty");
  std::error_code error;
  for (int links = 0;; ++links) {
    descriptor_ = descriptor_named(destination_);
    if (descriptor_ >= 0 || !fs::is_symlink(destination_, error)) break;
    if (links == most_links) refuse("its symbolic links form a loop");
    const fs::path target = fs::read_symlink(destination_, error);
    if (error) refuse(error.message());
    destination_ = destination_.parent_path() / target;
  }
  const fs::file_status status = fs::status(destination_, error);
  if (!fs::status_known(status)) refuse(error.message());
  if (fs::is_directory(status)) refuse("it is a folder");
  stream_ = descriptor_ >= 0 || fs::is_other(status);
  // Renaming would replace a read-only file all the same.
  if (descriptor_ < 0 && fs::exists(status) && !may_write(destination_)) refuse(system_cause());
}

OutputFile::~OutputFile() {
  file_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::probe() {
  if (!stream_ || descriptor_ >= 0) open();
}

void OutputFile::open() {
  if (stream_) {
    file_ = descriptor_ >= 0 ? share_descriptor(descriptor_) : open_file(destination_, "ab");
    if (!file_) refuse(system_cause());
    return;
  }
  std::random_device random;
  const fs::path temporary = destination_.parent_path() / text(".gabbro-", std::hex, random(), random(), ".tmp");
  file_ = open_file(temporary, "wbx");
  if (!file_) refuse(errno == ENOENT ? "its folder does not exist" : system_cause());
  temporary_ = temporary;
  inherit_access(file_.get(), destination_);
}

void OutputFile::write(std::string_view bytes) {
  if (!file_) open();
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) refuse(system_cause());
}

void OutputFile::commit() {
  if (!file_) open();
  if (std::fflush(file_.get()) != 0 || (!stream_ && !flush_to_disk(file_.get()))) refuse(system_cause());
  if (std::fclose(file_.release()) != 0) refuse(system_cause());
  if (stream_) return;
  std::error_code error;
  fs::rename(temporary_, destination_, error);
  if (error) refuse(error.message());
  temporary_.clear();
}

void OutputFile::refuse(const std::string& cause) const {
  fail(Status::cannot_write, name_, ": cannot write it: ", cause);
}

}  // namespace gabbro::impl
