// gabbro inspect.
#pragma once

#include <gabbro/device.hpp>
#include <gabbro/inspect.hpp>
#include <optional>
#include <string>

#include "arguments.hpp"
#include "present.hpp"

namespace gabbro::cli {

struct InspectResult {
  Input input;
  Inspection found{};
  std::string pattern{};  // In characters.
  DeviceInfo device{};
  std::optional<SolverChoice> choice{};
  std::string obstacle{};  // Why there is no choice.
};

// Also writes --plot.
InspectResult run_inspect(const InspectCommand& command);

Reply present_inspection(const InspectCommand& command, const InspectResult& result, Style style);

}  // namespace gabbro::cli
