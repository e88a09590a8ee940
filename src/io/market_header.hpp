// The start of a Matrix Market file: its banner, comments and size line.
#pragma once

#include <gabbro/io.hpp>
#include <string>

#include "io/lines.hpp"

namespace gabbro::impl {

struct MarketHeader {
  bool vector = false;  // Its entries have one index.
  bool dense = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index cols = 0;
  Index entries = 0;    // The lines of data that must follow.
  Index size_line = 0;  // Its number.
};

// Leaves the reader after the size line.
MarketHeader read_market_header(LineReader& reader, const std::string& name);

// Null for a value that is none.
const char* field_name(Field field);
const char* symmetry_name(Symmetry symmetry);

}  // namespace gabbro::impl
