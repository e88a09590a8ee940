// The gabbro command. docs/cli.md is its contract.
#include <algorithm>
#include <iostream>
#include <new>
#include <string_view>

#include "arguments.hpp"
#include "console.hpp"
#include "doctor.hpp"
#include "present.hpp"
#include "solve.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

// If a result goes to standard output, the summary moves to standard error.
template <class Work>
Reply beside(const std::vector<Output>& outputs, Style style, Work work) {
  const auto piped = std::ranges::find_if(outputs, is_standard_output, &Output::path);
  if (piped == outputs.end()) return work();
  if (style == Style::json) {
    throw Error(Status::invalid_argument,
                text(piped->flag, " and --json cannot share standard output; give ", piped->flag, " a file"));
  }
  const Reply reply = work();
  return {"", reply.output + reply.errors, reply.exit};
}

Reply run(const Command& command, Style style) {
  if (const auto* request = std::get_if<SolveCommand>(&command)) {
    return beside(request->outputs(), style, [&] { return present_solve(*request, run_solve(*request), style); });
  }
  if (const auto* request = std::get_if<SpectrumCommand>(&command)) {
    return beside(request->outputs(), style, [&] { return present_spectrum(*request, run_spectrum(*request), style); });
  }
  if (const auto* request = std::get_if<DoctorCommand>(&command)) return present_diagnosis(run_doctor(*request), style);
  if (const auto* request = std::get_if<TextCommand>(&command)) return present_text(request->text, style);
  return present_devices(style);
}

// The library starts a message with the name of its own call, which the user did not make.
std::string without_operation(std::string_view message) {
  const std::size_t colon = message.find(": ");
  return std::string(colon < message.find(' ') ? message.substr(colon + 2) : message);
}

Reply answer(std::span<char* const> words) {
  const Style style = asks_for_json(words) ? Style::json : Style::plain;
  try {
    const Reply farewell = present_interruption(style);
    exit_on_interrupt(farewell.output + farewell.errors, style == Style::json, static_cast<int>(farewell.exit));
    return run(parse_arguments(words), style);
  } catch (const Error& error) {
    return present_failure(error.status(), without_operation(error.what()), style);
  } catch (const std::bad_alloc&) {
    return present_failure(Status::out_of_memory, "the host is out of memory", style);
  } catch (const std::exception& error) {
    return present_failure(Status::internal_error, error.what(), style);
  }
}

}  // namespace
}  // namespace gabbro::cli

int main(int argc, char** argv) {
  const auto reply = gabbro::cli::answer(gabbro::cli::use_utf8(argc, argv));
  gabbro::cli::ignore_interrupts();
  const bool printed = static_cast<bool>(std::cout << reply.output << std::flush);
  std::cerr << reply.errors;
  if (!printed) std::cerr << "gabbro: cannot write to standard output\n";
  return static_cast<int>(printed ? reply.exit : gabbro::cli::Exit::environment);
}
