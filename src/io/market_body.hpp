// Streams the entries of a Matrix Market file through parallel parsers, and holds them to the declared count.
#pragma once

#include <cstddef>
#include <string>

#include "io/market_header.hpp"
#include "io/words.hpp"

namespace gabbro::impl {

// What takes the entries. The file is read in rounds, each of several blocks of lines.
class EntrySink {
 public:
  virtual ~EntrySink() = default;

  // What an entry costs in memory until the end of the file.
  [[nodiscard]] virtual double entry_bytes() const = 0;

  virtual void start_round(std::size_t blocks) = 0;

  // Takes the entry that the cursor is on, or throws a LineFault. Different blocks are parsed at the same time.
  virtual void parse(std::size_t block, Words& words) = 0;

  // Every block of the round was sound.
  virtual void end_round() = 0;
};

void read_market_body(LineReader& reader, const std::string& name, const MarketHeader& header, int threads,
                      EntrySink& sink);

}  // namespace gabbro::impl
