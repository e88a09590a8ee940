#include "io/read.hpp"

#include <algorithm>

#include "io/generate.hpp"
#include "io/parallel.hpp"
#include "io/progress.hpp"
#include "io/readers.hpp"

namespace gabbro::impl {
namespace {

HostMatrix read_named(const std::string& name, const ReadOptions& options) {
  if (name.empty()) fail(Status::bad_input, "the file's name is empty");
  if (name == "-") return read_any(open_source(standard_input(), "standard input"), options);

  const auto path = native_path(name);
  std::error_code unknown;
  const auto status = std::filesystem::status(path, unknown);
  const bool folder = std::filesystem::is_directory(status);
  if (folder || !std::filesystem::exists(status)) {
    if (auto generated = generate(name, options)) return std::move(*generated);
  }
  if (folder) fail(Status::bad_input, name, " is a folder; name a file inside it");

  File file = open_file(path, "rb");
  if (!file) {
    const std::string cause = system_cause();
    const bool like_a_problem = name.find_first_of("/\\") == std::string::npos && name.find(':') < name.find('.');
    fail(Status::bad_input, name, ": cannot open it: ", cause,
         like_a_problem ? ". The generated problems are " + generated_names() : "");
  }
  return read_any(open_source(std::move(file), name), options);
}

// Cuts what its reader could not, which is a dense matrix.
void finish_part(HostMatrix& a, const RowPart& part) {
  if (const RowRun kept = part.of(a.whole_rows()); a.dense && kept.count < a.rows) {
    const auto cut = [&]<class V>(HostArray<V>& values) {
      HostArray<V> own(kept.count * a.cols);
      for (Index j = 0; j < a.cols; ++j)
        std::copy_n(values.data() + j * a.rows + kept.first, kept.count, own.data() + j * kept.count);
      a.nnz = std::count_if(own.begin(), own.end(), [](V value) { return !is_zero(value); });
      values = std::move(own);
    };
    std::visit(cut, a.values);
    a.narrow_to(kept);
  }
  if (part.count > 1) a.symmetry = Symmetry::general;
}

}  // namespace

HostMatrix read_input(const std::string& name, const ReadOptions& options) {
  HostMatrix a;
  run_watched(options.progress, [&] { keeping_threads([&] { a = read_named(name, options); }); });
  RowPart part = options.part;
  finish_part(a, part);
  part.spares_one_row = true;
  if (a.right_hand_sides) finish_part(*a.right_hand_sides, part);
  return a;
}

}  // namespace gabbro::impl
