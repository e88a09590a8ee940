// What the program prints, for people or as JSON, and how it exits.
#pragma once

#include <gabbro/doctor.hpp>
#include <string>

#include "solve.hpp"
#include "spectrum.hpp"

namespace gabbro::cli {

enum class Exit { success = 0, numerical_failure = 1, bad_input = 2, environment = 3 };

struct Reply {
  std::string output;
  std::string errors;
  Exit exit = Exit::success;
};

enum class Style { plain, json };

Reply present_solve(const SolveCommand& command, const SolveResult& result, Style style);
Reply present_spectrum(const SpectrumCommand& command, const SpectrumResult& result, Style style);
Reply present_devices(Style style);
Reply present_diagnosis(const Diagnosis& diagnosis, Style style);
Reply present_text(const std::string& words, Style style);
Reply present_failure(Status status, const std::string& message, Style style);
Reply present_interruption(Style style);

}  // namespace gabbro::cli
