#include "console.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "text.hpp"
#include "windows.hpp"

#ifdef _WIN32
#include <io.h>
#include <shellapi.h>

#include <vector>
#else
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace gabbro::cli {
namespace {

// The terminal echoes each Ctrl-C as ^C after the line.
constexpr std::size_t room_for_echo = 4;

std::atomic<std::size_t> drawn_width = 0;
std::atomic<bool> left = false;
[[maybe_unused]] bool relayed_to_terminal = false;

#ifdef _WIN32
const UINT first_code_page = GetConsoleOutputCP();
void restore_code_page() { SetConsoleOutputCP(first_code_page); }

std::string to_utf8(const wchar_t* wide) {
  const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, nullptr, 0, nullptr, nullptr);
  std::string narrow(static_cast<std::size_t>(std::max(size - 1, 0)), '\0');
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow.data(), size, nullptr, nullptr);
  return narrow;
}

bool in_background() { return false; }

std::size_t terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) != 0 ? screen.dwSize.X : 0;
}
#else
void restore_code_page() {}

bool in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
#endif

}  // namespace

std::span<char* const> use_utf8(int argc, char** argv) {
#ifdef _WIN32
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit(restore_code_page);
  int count = 0;
  if (wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count)) {
    static std::vector<std::string> words;
    static std::vector<char*> pointers;
    for (int k = 0; k < count; ++k) words.push_back(to_utf8(wide[k]));
    for (std::string& word : words) pointers.push_back(word.data());
    LocalFree(wide);
    return pointers;
  }
#endif
  return {argv, static_cast<std::size_t>(argc)};
}

bool is_terminal(Stream stream) {
#ifdef _WIN32
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(static_cast<int>(stream))), &mode) != 0;
#else
  return isatty(static_cast<int>(stream)) != 0 || (stream == Stream::error && relayed_to_terminal);
#endif
}

void look_through_launcher() {
#ifdef __linux__
  struct stat own{};
  std::array<char, 16> start{};
  relayed_to_terminal = fstat(STDERR_FILENO, &own) == 0 && S_ISFIFO(own.st_mode) &&
                        readlink(text("/proc/", getppid(), "/fd/2").c_str(), start.data(), start.size() - 1) > 0 &&
                        std::string_view(start.data()).starts_with("/dev/pts/");
#endif
}

bool is_standard_output(const std::string& path) {
#ifdef _WIN32
  return path == "CON";
#else
  struct stat named{};
  struct stat output{};
  return path != "/dev/null" && stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
#endif
}

void write_unbuffered(Stream stream, std::string_view bytes) {
#ifdef _WIN32
  _write(static_cast<int>(stream), bytes.data(), static_cast<unsigned>(bytes.size()));
#else
  [[maybe_unused]] const ssize_t written = write(static_cast<int>(stream), bytes.data(), bytes.size());
#endif
}

std::size_t status_width() {
  const std::size_t columns = terminal_columns();
  return std::max(columns == 0 ? 80 : columns, room_for_echo + 2) - room_for_echo - 1;
}

void draw_status(std::string line) {
  if (!is_terminal(Stream::error) || in_background() || left) return;
  const std::size_t most = status_width();
  line.resize(start_of_character(line, std::min(line.size(), most)));
  line.resize(std::clamp(drawn_width.load(), line.size(), most), ' ');
  drawn_width = line.size();
  write_unbuffered(Stream::error, '\r' + line);
}

void erase_status() {
  const std::size_t width = drawn_width.exchange(0);
  if (width == 0) return;
  constexpr std::string_view blanks = "                                ";
  write_unbuffered(Stream::error, "\r");
  for (std::size_t done = 0; done < width + room_for_echo; done += blanks.size()) {
    write_unbuffered(Stream::error, blanks.substr(0, width + room_for_echo - done));
  }
  write_unbuffered(Stream::error, "\r");
}

void leave_console() {
  left = true;
  erase_status();
  restore_code_page();
}

}  // namespace gabbro::cli
