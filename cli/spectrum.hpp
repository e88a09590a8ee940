// gabbro eig and gabbro svd.
#pragma once

#include <complex>
#include <gabbro/device.hpp>
#include <gabbro/report.hpp>
#include <limits>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace gabbro::cli {

struct SpectrumResult {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  DeviceInfo device;
  std::string note;  // The queue's.
  std::string warning;
  std::string matrix;
  Index rows = 0;
  Index cols = 0;
  Index nnz = 0;
  bool complex = false;
  bool hermitian = false;

  std::string method;
  std::string reason;
  std::string precond;  // Empty if the method has none.
  Outcome outcome = Outcome::not_converged;
  std::string message;
  bool iterative = false;
  bool on_host = false;
  Index iterations = 0;
  Index rank = -1;
  double seconds = 0;

  // After a failure, the best approximations if there are any.
  std::vector<std::complex<double>> values;
  bool complex_values = false;
  // Of each value, unless no vectors were computed. They are relative to `norm`.
  std::vector<double> residuals;
  double norm = 0;
  double residual = unknown;
  double orthogonality = unknown;
  double tolerance = 0;  // An iteration's is relative to each value.
  bool written = false;  // The files that the command names.

  [[nodiscard]] bool converged() const { return outcome == Outcome::converged; }
};

SpectrumResult run_spectrum(const SpectrumCommand& command);

}  // namespace gabbro::cli
