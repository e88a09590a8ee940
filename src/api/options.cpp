#include <gabbro/options.h>

#include "api/boundary.hpp"
#include "io/options/parse.hpp"
#include "io/output_file.hpp"

namespace gabbro::impl {
namespace {

void apply_settings(const std::vector<options::Setting>& settings, gabbro_solver_options& solver,
                    gabbro_precond_options& precond) {
  require(solver.size >= offsetof(gabbro_solver_options, preconditioner), "options.size is too small");
  require(solver.precond_options == nullptr || solver.precond_options == &precond,
          "options.precond_options points to another struct than precond, whose members would be lost; pass that one");
  for (const auto& [key, nested, value] : settings) {
    if (key->end() > (nested ? precond.size : solver.size)) {
      fail(Status::bad_input, '"', key->name, "\" is an option that this program was built without; remove it");
    }
  }
  for (const auto& [key, nested, value] : settings) {
    options::store(*key, value, nested ? static_cast<void*>(&precond) : &solver);
  }
  solver.precond_options = &precond;
}

std::string formatted(const gabbro_solver_options* given) {
  const auto solver = read_struct(given, "options");
  return options::format(solver, read_struct(solver.precond_options, "precond_options"));
}

}  // namespace
}  // namespace gabbro::impl

namespace impl = gabbro::impl;

gabbro_status gabbro_solver_options_parse(const char* json, int64_t length, gabbro_solver_options* options,
                                          gabbro_precond_options* precond) {
  return impl::guarded("parse_solver_options", [&] {
    impl::require(length >= 0, "length is negative: ", length);
    const std::string text = length == 0 ? "" : std::string(&impl::not_null(json, "json"), length);
    impl::apply_settings(impl::options::parse(text, "the text"), impl::output_struct(options, "options"),
                         impl::output_struct(precond, "precond"));
  });
}

gabbro_status gabbro_solver_options_read(const char* path, gabbro_solver_options* options,
                                         gabbro_precond_options* precond) {
  return impl::guarded("read_solver_options", [&] {
    impl::apply_settings(impl::options::read(&impl::not_null(path, "path")), impl::output_struct(options, "options"),
                         impl::output_struct(precond, "precond"));
  });
}

gabbro_status gabbro_solver_options_format(const gabbro_solver_options* options, char* json, int64_t capacity,
                                           int64_t* length) {
  return impl::guarded("format_solver_options", [&] {
    const std::string text = impl::formatted(options);
    impl::not_null(length, "length") = std::ssize(text);
    if (json == nullptr) return;
    impl::require(capacity > *length, "capacity is ", capacity, ", but the text needs ", *length + 1);
    std::memcpy(json, text.c_str(), text.size() + 1);
  });
}

gabbro_status gabbro_solver_options_write(const char* path, const gabbro_solver_options* options) {
  return impl::guarded("write_solver_options", [&] {
    const std::string text = impl::formatted(options);
    impl::OutputFile file(&impl::not_null(path, "path"));
    file.write(text);
    file.commit();
  });
}
