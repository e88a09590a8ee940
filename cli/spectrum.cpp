#include "spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "inputs.hpp"
#include "interrupt.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "text.hpp"
#include "verify.hpp"

namespace gabbro::cli {
namespace {

// Up to here the dense routines take seconds, and need no luck with the spectrum.
constexpr double most_small_elements = 2000.0 * 2000;

double elements(const Input& input) { return static_cast<double>(input.rows()) * static_cast<double>(input.cols()); }

// Why the dense routine cannot run; empty if it can.
std::string dense_obstacle(const Job& job) {
  const SpectrumCommand& command = job.command;
  const DeviceInfo device = job.device.device();
  const double bytes =
      elements(job.subject.input()) * (command.single_precision ? 4 : 8) * (job.subject.complex() ? 2 : 1);
  // A, the vectors and the workspace, in multiples of A.
  const double with_vectors = job.routine == Routine::eigh ? 6 : 10;
  const double in_all = bytes * (command.values_only ? with_vectors / 2 : with_vectors);
  const bool complex_vectors = job.routine == Routine::eig && !job.subject.complex() && !command.values_only;
  const double at_once = complex_vectors ? 2 * bytes : bytes;
  const auto exceeds = [&](double needed, Index limit, const char* how) {
    const auto has = static_cast<double>(limit);
    return needed <= has
               ? ""
               : text("it needs about ", gibibytes(needed), how, ", and ", device.id, " has ", gibibytes(has));
  };
  const std::string total = exceeds(in_all, device.memory_bytes, "");
  return total.empty() ? exceeds(at_once, device.max_alloc_bytes, " in one buffer") : total;
}

const char* symmetric_word(const Subject& subject) { return subject.complex() ? "Hermitian" : "symmetric"; }

std::string asymmetry_words(const Subject& subject) {
  const Asymmetry& worst = subject.asymmetry();
  return text("not ", symmetric_word(subject), ": A(", worst.row + 1, ", ", worst.col + 1, ") differs from ",
              subject.complex() ? "the conjugate of " : "", "A(", worst.col + 1, ", ", worst.row + 1, ") by ",
              worst.share, " times the largest entry");
}

std::string dense_reason(const Job& job) {
  if (job.routine == Routine::svd) return "The full decomposition of the matrix, held densely.";
  const char* const word = symmetric_word(job.subject);
  if (job.routine == Routine::eigh) return text("The matrix is ", word, ", so it goes to the ", word, " routine.");
  return text("The matrix is ", asymmetry_words(job.subject), ". It goes to the nonsymmetric routine.");
}

void choose_routine(Job& job, SpectrumResult& result) {
  const SpectrumCommand& command = job.command;
  const Input& input = job.subject.input();
  job.routine = job.subject.hermitian() ? Routine::eigh : Routine::eig;
  if (command.singular) job.routine = Routine::svd;
  const bool general = job.routine == Routine::eig;
  const std::string obstacle = dense_obstacle(job);
  const bool chooses = command.method == EigenMethod::automatic;
  const bool suits_dense = obstacle.empty() && (input.dense() || elements(input) <= most_small_elements);
  result.iterative = command.count > 0 && (chooses ? !suits_dense : command.method != EigenMethod::dense);
  if (!result.iterative) {
    if (!obstacle.empty()) {
      throw Error(Status::out_of_memory,
                  text("the matrix ", input.name(), " is ", input.rows(), " x ", input.cols(),
                       ", too large to make dense: ", obstacle, ". --count K", chooses ? "" : " without --method dense",
                       " finds a few values of a sparse ", command.singular ? "" : "symmetric ", "matrix",
                       general ? ", but this one is " + asymmetry_words(job.subject) : ""));
    }
    result.method = "dense";
    result.reason = dense_reason(job);
    return;
  }
  job.routine = Routine::iteration;
  result.method = name(command.method);
  result.reason = chooses ? "The matrix is large, so it stays sparse." : "The method was asked for.";
  if (!general) return;
  result.outcome = Outcome::not_symmetric;
  result.message = text(
      "The matrix is ", asymmetry_words(job.subject), ". The sparse eigensolvers need a ", symmetric_word(job.subject),
      " one. ",
      obstacle.empty() ? "--method dense takes any matrix" : "It is too large for the dense routine, as " + obstacle,
      ". If the difference is only rounding, --hermitian-part takes (A + A^H) / 2. "
      "gabbro svd --count K finds singular values of any matrix.");
}

double epsilon(const SpectrumCommand& command) {
  return command.single_precision ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
}

double rounding(const SpectrumCommand& command, const SpectrumResult& result) {
  return 50 * static_cast<double>(std::max(result.rows, result.cols)) * epsilon(command);
}

// The library's own bounds. An iteration's has room for the rounding of A, and of this check.
bool accurate(const SpectrumCommand& command, const SpectrumResult& result) {
  for (std::size_t k = 0; k < result.residuals.size(); ++k) {
    const double share = result.norm > 0 ? std::abs(result.values[k]) / result.norm : 0;
    const double bound = result.iterative ? result.tolerance * share + 100 * epsilon(command) : result.tolerance;
    if (std::isnan(result.residuals[k]) || result.residuals[k] > bound) return false;
  }
  return result.residuals.empty() || result.orthogonality <= rounding(command, result);
}

Vectors solve(Job& job, SpectrumResult& result) {
  const SpectrumCommand& command = job.command;
  const auto attempt = [&] {
    Vectors found = decompose(job, result);
    const Activity checking("Checking");
    verify(job, found, result);
    return found;
  };
  Vectors vectors = attempt();
  if (job.routine == Routine::eig && result.converged() && !accurate(command, result)) {
    vectors = {};
    job.routine = Routine::eig_unbalanced;
    result.reason += " Balancing spoiled the residuals, so it ran again without.";
    vectors = attempt();
  }
  if (result.on_host) result.reason += " Its iteration ran on the host.";
  if (result.converged() && !accurate(command, result)) {
    result.outcome = Outcome::precision_limit;
    result.message = text("The result fails its check: the residual is ", result.residual,
                          " of |A|, and the vectors are off by ", result.orthogonality, '.');
  } else if (!result.converged() && !result.iterative) {
    result.message = result.outcome == Outcome::not_finite ? "A value overflows; scale the matrix."
                                                           : "The dense routine's iteration did not converge.";
  }
  if (!result.converged() && command.single_precision) result.message += " --precision double may do better.";
  return vectors;
}

template <class T>
void write_bases(const SpectrumCommand& command, const Bases<T>* bases) {
  if (bases == nullptr) return;
  const auto write_basis = [&](const std::string& path, const Matrix<T>& basis) {
    const Activity activity(writing(path));
    write(path, basis, {.threads = command.threads});
  };
  if (command.right) write_basis(*command.right, bases->right);
  if (command.left && bases->left) write_basis(*command.left, *bases->left);
}

void write_results(const Job& job, const Vectors& vectors, const SpectrumResult& result) {
  const SpectrumCommand& command = job.command;
  defer_interrupt();  // The files belong together.
  write_bases(command, std::get_if<Bases<double>>(&vectors));
  write_bases(command, std::get_if<Bases<Complex>>(&vectors));
  if (!command.out) return;
  if (result.complex_values) return write(job.checker, *command.out, result.values);
  std::vector<double> values(result.values.size());
  std::ranges::transform(result.values, values.begin(), as<double>);
  write(job.checker, *command.out, values);
}

}  // namespace

SpectrumResult run_spectrum(const SpectrumCommand& command) {
  check_outputs(command.outputs(), {command.matrix});
  const Queue queue =
      open_queue(command.device, {.single_precision = command.single_precision, .threads = command.threads});
  SpectrumResult result;
  result.device = queue.device();
  result.note = queue.note();
  if (!result.device.fp64 && !command.single_precision) {
    throw Error(Status::unsupported, text(result.device.id, " (", result.device.name,
                                          ") has no double precision; use --precision single, or --device cpu"));
  }
  const Queue cpu = result.device.backend == Backend::cpu ? queue : Queue("cpu", {.threads = command.threads});
  const Subject subject(command, cpu);
  const Input& input = subject.input();
  result.matrix = input.name();
  result.warning = input.warning();
  result.rows = input.rows();
  result.cols = input.cols();
  result.nnz = input.nnz();
  result.complex = subject.complex();
  result.hermitian = subject.hermitian();
  if (command.single_precision && subject.least_norm() > 0 &&
      subject.least_norm() < std::numeric_limits<float>::min()) {
    throw Error(Status::bad_input,
                text(result.matrix, " is too small for single precision; use double precision, or scale the data"));
  }
  const Index all = std::min(result.rows, result.cols);
  if (command.count > all) {
    throw Error(Status::invalid_argument,
                text("--count is ", command.count, ", but the matrix ", result.matrix, " has only ", all, " values"));
  }

  Job job{.command = command,
          .subject = subject,
          .device = queue,
          .checker = result.device.fp64 ? queue : cpu,
          .count = command.count > 0 ? command.count : all};
  choose_routine(job, result);
  result.tolerance = result.iterative ? command.tolerance : rounding(command, result);
  if (result.outcome == Outcome::not_symmetric) return result;
  const Vectors vectors = solve(job, result);
  result.written = result.converged() || !result.values.empty();
  if (result.written) write_results(job, vectors, result);
  return result;
}

}  // namespace gabbro::cli
