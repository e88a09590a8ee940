// A file is named by the hash of its key. It holds the whole key, the binary, and the hash of both.
#include "runtime/opencl/binary_cache.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string_view>

#include "runtime/system.hpp"

namespace gabbro::impl::opencl {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hash_length = 16;

// FNV-1a, in hexadecimal.
std::string hash(std::string_view bytes) {
  std::uint64_t state = 0xcbf29ce484222325;
  for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::string digits;
  for (; digits.size() < hash_length; state >>= 4) digits += "0123456789abcdef"[state & 15];
  return digits;
}

fs::path path_in(const char* variable) {
  const std::string utf8 = environment(variable);
  return {std::u8string(utf8.begin(), utf8.end())};
}

// Empty if there is to be no cache.
fs::path folder() {
  if (const fs::path chosen = path_in("GABBRO_CACHE_DIR"); !chosen.empty())
    return chosen == "off" ? fs::path() : chosen;
#if defined(_WIN32)
  const fs::path base = path_in("LOCALAPPDATA");
#elif defined(__APPLE__)
  const fs::path base = path_in("HOME") / "Library/Caches";
#else
  const fs::path xdg = path_in("XDG_CACHE_HOME");
  const fs::path base = xdg.is_absolute() ? xdg : path_in("HOME") / ".cache";
#endif
  return base.is_absolute() ? base / "gabbro" : fs::path();
}

fs::path file_for(const std::string& key) { return folder() / (hash(key) + ".clbin"); }

}  // namespace

bool binary_cache_enabled() { return !folder().empty(); }

std::string load_binary(const std::string& key) {
  constexpr std::uintmax_t largest_file = std::uintmax_t{1} << 28;
  const fs::path file = file_for(key);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error || size > largest_file || size <= key.size() + hash_length) return "";

  std::string content(static_cast<std::size_t>(size), '\0');
  if (!std::ifstream(file, std::ios::binary).read(content.data(), static_cast<std::streamsize>(size))) return "";
  const std::string_view body = std::string_view(content).substr(0, content.size() - hash_length);
  return body.starts_with(key) && content.ends_with(hash(body)) ? std::string(body.substr(key.size())) : "";
}

void store_binary(const std::string& key, const std::string& binary) {
  const fs::path file = file_for(key);
  std::error_code error;
  // What is stored here gets run, so nobody else may write to it.
  if (fs::create_directories(file.parent_path(), error))
    fs::permissions(file.parent_path(), fs::perms::owner_all, error);

  // Renaming is atomic: a reader sees a whole file or none.
  fs::path draft = file;
  draft.replace_extension(std::to_string(std::random_device()()));
  const std::string body = key + binary;
  std::ofstream out(draft, std::ios::binary);
  out << body << hash(body);
  out.close();
  if (out) fs::rename(draft, file, error);
  if (!out || error) fs::remove(draft, error);
}

}  // namespace gabbro::impl::opencl
