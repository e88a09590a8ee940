#include "inputs.hpp"

#include <cstdlib>

#include "console.hpp"
#include "paths.hpp"
#include "progress.hpp"
#include "suggest.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

// Mends what stands before the colon, and keeps the rest.
std::string nearest_with_number(const std::string& word, const Names& names) {
  const std::size_t colon = std::min(word.find(':'), word.size());
  const std::string name = nearest(word.substr(0, colon), names);
  return name.empty() || name == word.substr(0, colon) ? "" : name + word.substr(colon);
}

std::string nearest_device(std::string word) {
  const std::size_t number = word.find_last_not_of("0123456789") + 1;
  const bool lacks_colon = number > 0 && number < word.size() && word[number - 1] != ':';
  if (lacks_colon) word.insert(number, ":");
  if (lower_case(word).starts_with("gpu")) return "cuda" + word.substr(3);
  if (lacks_colon && (word.starts_with("cuda:") || word.starts_with("opencl:"))) return word;
  return nearest_with_number(word, {"auto", "cpu", "cuda", "opencl"});
}

std::string nearest_input(const std::string& name) {
  std::error_code absent;
  if (name == "-" || std::filesystem::exists(path_of(name), absent)) return "";
  std::string file = nearest_file(name);
  if (name.find_first_of("/\\") != std::string::npos || name.find('.') < name.find(':')) return file;
  std::string problem =
      nearest_with_number(name, {"poisson7", "poisson27", "diffusion7", "diffusion27", "mesh27", "neumann7",
                                 "elasticity", "anisotropic7", "jumps7", "convection7", "powerlaw"});
  if (name.find(':') != std::string::npos) return problem;
  return file.empty() && !problem.empty() ? problem + ":64" : file;
}

}  // namespace

Queue open_queue(const std::string& device, const QueueOptions& options) {
  return open_queue(device, [&] { return Queue(device, options); });
}

Queue open_queue(const std::string& device, const std::function<Queue()>& open) {
  try {
    return open();
  } catch (const Error& error) {
    const char* const asked = device.empty() ? std::getenv("GABBRO_DEVICE") : device.c_str();
    if (error.status() != Status::invalid_argument || asked == nullptr) throw;
    throw Error(error.status(), with_suggestion(error.what(), nearest_device(asked)));
  }
}

Input read_input(const std::string& name, ReadOptions options) {
  const bool typed = name == "-" && is_terminal(Stream::input);
  Activity reading(typed ? "" : "Reading " + (name == "-" ? "standard input" : name));
  options.progress = [&](double fraction) {
    reading.advance(fraction);
    return true;
  };
  try {
    return Input(name, options);
  } catch (const Error& error) {
    if (error.status() != Status::bad_input) throw;
    throw Error(error.status(), with_suggestion(error.what(), nearest_input(name)));
  }
}

}  // namespace gabbro::cli
