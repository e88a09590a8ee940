#include "outputs.hpp"

#include <cerrno>
#include <fstream>
#include <gabbro/io.hpp>
#include <iostream>
#include <random>

#include "console.hpp"
#include "paths.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

namespace fs = std::filesystem;

// With its links followed, as far as it exists.
fs::path place_of(const std::string& name) {
  std::error_code failure;
  return fs::weakly_canonical(fs::absolute(path_of(name), failure), failure);
}

bool same_place(const std::string& a, const std::string& b) {
  std::error_code failure;
  if (fs::exists(path_of(a), failure)) return same_file(a, b) || (is_standard_output(a) && is_standard_output(b));
  return !place_of(a).empty() && place_of(a) == place_of(b);
}

bool is_stream(const std::string& name) {
  std::error_code absent;
  return is_standard_output(name) || fs::is_other(path_of(name), absent);
}

[[noreturn]] void cannot_write(const std::string& name, const std::string& cause) {
  throw Error(Status::cannot_write, text(name, ": cannot write it: ", cause));
}

// Empty, or why it failed.
std::string append_to(const fs::path& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  if (file) file << bytes;
  if (file) file.close();
  if (file) return "";
  return errno == ENOENT ? "its folder does not exist" : std::generic_category().message(errno);
}

// A file beside the destination, under the name that Ctrl-C looks for.
class Draft {
 public:
  Draft(const std::string& name, const std::string& bytes) : name_(name), destination_(place_of(name)) {
    std::random_device random;
    path_ = destination_.parent_path() / text(".gabbro-", std::hex, random(), random(), ".tmp");
    if (const std::string cause = append_to(path_, bytes); !cause.empty()) {
      discard();
      cannot_write(name, cause);
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(); }

  void commit() const {
    std::error_code failure;
    if (const auto old = fs::status(destination_, failure); !failure)
      fs::permissions(path_, old.permissions(), failure);
    fs::rename(path_, destination_, failure);
    if (failure) cannot_write(name_, failure.message());
  }

 private:
  void discard() const {
    std::error_code gone;
    fs::remove(path_, gone);
  }

  std::string name_;
  fs::path destination_;
  fs::path path_;
};

void check_picture(const Output& output) {
  const std::string& name = output.path;
  if (is_stream(name)) return;
  if (!lower_case(name).ends_with(".svg")) {
    throw Error(Status::invalid_argument, text(output.flag, ' ', name, ": a picture is SVG; end its name with .svg"));
  }
  std::error_code absent;
  if (fs::is_directory(path_of(name), absent)) cannot_write(name, "it is a folder");
  // Renaming would replace a read-only file all the same.
  const std::string cause = fs::exists(path_of(name), absent) ? append_to(path_of(name), "") : "";
  if (!cause.empty()) cannot_write(name, cause);
  const Draft probe(name, "");
}

}  // namespace

std::vector<Output> SolveCommand::outputs() const {
  std::vector<Output> all;
  if (out) all.push_back({"--out", "out", *out});
  if (plot) all.push_back({"--plot", "plot", *plot, true});
  return all;
}

std::vector<Output> SpectrumCommand::outputs() const {
  std::vector<Output> all;
  if (out) all.push_back({"--out", "out", *out});
  if (left) all.push_back({"--left-vectors", "left_vectors", *left});
  if (right)
    all.push_back(singular ? Output{"--right-vectors", "right_vectors", *right}
                           : Output{"--vectors", "vectors", *right});
  return all;
}

std::vector<Output> InspectCommand::outputs() const {
  if (!plot) return {};
  return {{"--plot", "plot", *plot, true}};
}

std::vector<Output> ConvertCommand::outputs() const {
  std::vector<Output> all{{"OUT", "out", out}};
  if (rhs_out) all.push_back({"--rhs-out", "rhs_out", *rhs_out});
  return all;
}

std::vector<Output> outputs_of(const Command& command) {
  const auto of = [](const auto& request) -> std::vector<Output> {
    if constexpr (requires { request.outputs(); }) {
      return request.outputs();
    } else {
      return {};
    }
  };
  return std::visit(of, command);
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code absent;
  return fs::is_regular_file(path_of(a), absent) && fs::equivalent(path_of(a), path_of(b), absent);
}

void check_outputs(const std::vector<Output>& outputs, const std::vector<std::optional<std::string>>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    output->picture ? check_picture(*output) : check_writable(output->path);
    for (const std::optional<std::string>& input : inputs) {
      if (!input || !same_file(output->path, *input)) continue;
      throw Error(Status::invalid_argument,
                  text(output->flag, ' ', output->path, " would overwrite an input; name another file"));
    }
    for (auto other = outputs.begin(); other != output; ++other) {
      if (!same_place(output->path, other->path)) continue;
      throw Error(Status::invalid_argument, text(other->flag, " and ", output->flag, " name the same file"));
    }
  }
}

std::string writing(const std::string& path) { return is_stream(path) ? "" : "Writing " + path; }

void write_picture(const std::string& path, const std::string& svg) {
  if (is_standard_output(path)) {
    if (!(std::cout << svg << std::flush)) cannot_write(path, std::generic_category().message(errno));
  } else if (is_stream(path)) {
    if (const std::string cause = append_to(path_of(path), svg); !cause.empty()) cannot_write(path, cause);
  } else {
    Draft(path, svg).commit();
  }
}

}  // namespace gabbro::cli
