// gabbro convert.
#pragma once

#include <gabbro/io.hpp>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "present.hpp"

namespace gabbro::cli {

struct ConvertResult {
  Input input;
  bool dense = false;                 // Whether the new file lists every element.
  std::vector<std::string> losses{};  // A sentence for each thing that it does not keep.
};

ConvertResult run_convert(const ConvertCommand& command);

Reply present_conversion(const ConvertCommand& command, const ConvertResult& result, Style style);

}  // namespace gabbro::cli
