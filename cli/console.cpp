#include "console.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "text.hpp"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>
// This one needs windows.h first.
#include <shellapi.h>

#include <vector>
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace gabbro::cli {
namespace {

constexpr int standard_output = 1;
constexpr int standard_error = 2;

struct Farewell {
  std::string words;
  int descriptor = standard_error;
  int exit_code = 1;
};

Farewell farewell;
std::atomic<bool> deferring = false;
std::atomic<bool> pending = false;

#ifdef _WIN32
bool is_terminal(int descriptor) { return _isatty(descriptor) != 0; }
int write_raw(int descriptor, const std::string& bytes) {
  return _write(descriptor, bytes.data(), static_cast<unsigned>(bytes.size()));
}

const UINT first_code_page = GetConsoleOutputCP();
void restore_console() { SetConsoleOutputCP(first_code_page); }

std::string to_utf8(const wchar_t* wide) {
  const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, nullptr, 0, nullptr, nullptr);
  std::string narrow(static_cast<std::size_t>(std::max(size - 1, 0)), '\0');
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, narrow.data(), size, nullptr, nullptr);
  return narrow;
}
#else
void restore_console() {}
bool is_terminal(int descriptor) { return isatty(descriptor) != 0; }
ssize_t write_raw(int descriptor, const std::string& bytes) { return write(descriptor, bytes.data(), bytes.size()); }
#endif

void on_interrupt(int signal) {
  if (deferring && !pending.exchange(true)) {
    std::signal(signal, on_interrupt);  // Some systems reset it.
    return;
  }
  write_raw(farewell.descriptor, farewell.words);
  restore_console();
  std::_Exit(farewell.exit_code);
}

}  // namespace

std::span<char* const> use_utf8(int argc, char** argv) {
#ifdef _WIN32
  if (SetConsoleOutputCP(CP_UTF8) != 0) std::atexit(restore_console);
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

void exit_on_interrupt(std::string last_words, bool to_standard_output, int exit_code) {
  farewell = {std::move(last_words), to_standard_output ? standard_output : standard_error, exit_code};
  for (const int signal : {SIGINT, SIGTERM}) {
    // A job that a script started in the background is meant to ignore Ctrl-C.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes then fails the write, which cleans up after itself.
#endif
}

void defer_interrupt() { deferring = true; }

bool interrupted() { return pending; }

void ignore_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_IGN);
}

bool is_standard_output(const std::string& path) {
#ifdef _WIN32
  return path == "CON";
#else
  struct stat named{};
  struct stat output{};
  return path != "/dev/null" && stat(path.c_str(), &named) == 0 && fstat(standard_output, &output) == 0 &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
#endif
}

ProgressLine::ProgressLine() : enabled_(is_terminal(standard_error)) {}

ProgressLine::~ProgressLine() {
  if (width_ > 0) std::cerr << '\r' << std::string(width_, ' ') << '\r';
}

void ProgressLine::show(std::int64_t iteration, double residual) {
  show(text("iteration ", iteration, ", residual ", std::scientific, residual));
}

void ProgressLine::show(std::string line) {
  width_ = std::max(width_, line.size());
  line.resize(width_, ' ');
  std::cerr << '\r' + line;
  next_ = Clock::now() + interval;
}

}  // namespace gabbro::cli
