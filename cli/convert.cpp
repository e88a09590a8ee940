#include "convert.hpp"

#include <gabbro/inspect.hpp>

#include "inputs.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

// What a file of this name can hold. The library has checked the extension, and a stream with none gets Matrix Market.
struct Format {
  bool binary = false;
  bool always_dense = false;

  explicit Format(const std::string& path) {
    std::string name = lower_case(path);
    if (name.ends_with(".gz")) name.resize(name.size() - 3);
    binary = name.ends_with(".npy") || name.ends_with(".npz");
    always_dense = name.ends_with(".npy") || name.ends_with(".csv") || name.ends_with(".tsv");
  }

  [[nodiscard]] bool market() const { return !binary && !always_dense; }
  [[nodiscard]] bool table() const { return !binary && always_dense; }
};

[[noreturn]] void refuse(const std::string& message) { throw Error(Status::invalid_argument, message); }

// What could not be had back from the new file.
std::vector<std::string> lost_data(const ConvertCommand& command, const Input& input, const Inspection& found) {
  std::vector<std::string> losses;
  if (const auto sides = input.right_hand_sides(); sides && !command.rhs_out) {
    losses.push_back(text(input.name(), " also holds ", counted(sides->cols(), "right-hand side", "right-hand sides"),
                          ", which only --rhs-out FILE writes."));
  }
  if (input.field() == Field::integer && found.largest_entry >= 0x1p53) {
    losses.emplace_back("Integers beyond 2^53 are rounded to the nearest double.");
  }
  if (!input.warning().empty()) losses.push_back(input.warning());
  return losses;
}

// What leaves the matrix's values as they are.
void add_lost_form(const Format& format, const Inspection& found, ConvertResult& result) {
  const Input& input = result.input;
  const auto lose = [&](const auto&... words) { result.losses.push_back(text(words...)); };
  if (!format.market() || result.dense != input.dense()) {
    if (input.symmetry() != Symmetry::general) {
      lose("Both triangles are written, and the file no longer says ", name(input.symmetry()), '.');
    }
    if (input.field() == Field::integer) lose("The integers are written as real numbers.");
    if (input.field() == Field::pattern) lose("The pattern's entries are written as real ones.");
  } else if (input.field() == Field::pattern && found.largest_entry > 1) {
    lose("The pattern lists some entries more than once, so their counts are written, as integers.");
  }
  if (result.dense && found.zero_entries > 0) {
    lose(counted(found.zero_entries, "stored zero", "stored zeros"), " can no longer be told from the other zeros.");
  }
  if (!format.binary && found.nan_entries > 0) lose("Text keeps a NaN, but not its payload.");
}

template <class T>
void write_in_other_form(const ConvertCommand& command, const Input& input) {
  const Queue cpu("cpu", {.threads = command.threads});
  const WriteOptions options{.threads = command.threads};
  if (command.sparse) return write(command.out, input.to_sparse<T>(cpu), options);
  const double bytes = static_cast<double>(input.rows()) * static_cast<double>(input.cols()) * sizeof(T);
  if (bytes > static_cast<double>(cpu.device().max_alloc_bytes)) {
    throw Error(Status::out_of_memory, text("with --dense, ", input.name(), " would take ", gibibytes(bytes),
                                            " of memory; .mtx and .npz can keep it sparse"));
  }
  if (input.cols() == 1) return write(command.out, input.to_vector<T>(cpu), options);
  write(command.out, input.to_matrix<T>(cpu), options);
}

void write_matrix(const ConvertCommand& command, const Input& input) {
  const Activity activity(writing(command.out));
  if (input.dense() ? !command.sparse : !command.dense) return write(command.out, input, {.threads = command.threads});
  input.field() == Field::complex ? write_in_other_form<std::complex<double>>(command, input)
                                  : write_in_other_form<double>(command, input);
}

}  // namespace

ConvertResult run_convert(const ConvertCommand& command) {
  check_outputs(command.outputs(), {});
  if (command.rhs_out && overwrites(*command.rhs_out, command.in)) {
    refuse(text("--rhs-out ", *command.rhs_out, " would overwrite the input; name another file"));
  }
  const Format format(command.out);
  if (command.sparse && format.always_dense) {
    refuse(text(command.out, " would list every element; --sparse needs .mtx or .npz"));
  }
  if (format.table() && overwrites(command.out, command.in)) {
    refuse(text("converting ", command.in, " in place would drop any names of rows and columns; name another file"));
  }

  const Input input = read_input(command.in, {.threads = command.threads});
  const std::optional<Input> sides = input.right_hand_sides();
  if (command.rhs_out && !sides) {
    throw Error(Status::bad_input, text(input.name(), " holds no right-hand sides for --rhs-out"));
  }
  const Inspection found = [&] {
    const Activity inspecting("Inspecting");
    return inspect(input);
  }();
  ConvertResult result{.input = input,
                       .dense = format.always_dense || command.dense || (input.dense() && !command.sparse),
                       .losses = lost_data(command, input, found)};
  if (!result.losses.empty() && overwrites(command.out, command.in)) {
    refuse(text("converting ", command.in, " in place could lose data; name another file. ", result.losses.front()));
  }
  add_lost_form(format, found, result);

  // They go first: once the input is replaced, they are nowhere else.
  if (command.rhs_out) {
    const Activity activity(writing(*command.rhs_out));
    write(*command.rhs_out, *sides, {.threads = command.threads});
  }
  write_matrix(command, input);
  return result;
}

}  // namespace gabbro::cli
