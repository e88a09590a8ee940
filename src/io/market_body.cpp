#include "io/market_body.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "io/host_array.hpp"
#include "io/parallel.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

struct Block {
  std::string text;
  // Up to the fault, if there is one.
  Index lines = 0;
  Index entries = 0;
  std::optional<LineFault> fault;
};

class Round {
 public:
  // A round is a small share of what came before it, so that buffers add little to the peak memory of any file.
  void fill(LineReader& reader, Index bytes_before, int threads) {
    constexpr Index least_block = Index{64} << 10;
    constexpr Index largest_block = Index{512} << 10;
    const Index bytes = std::max(4 * least_block, bytes_before / 64);
    const Index count = std::min(bytes / least_block, 4 * Index{threads});
    blocks_.resize(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      try {
        if (reader.next(blocks_[i].text, static_cast<std::size_t>(std::min(bytes / count, largest_block)))) continue;
        blocks_.resize(i);
      } catch (const LineFault& fault) {
        blocks_.resize(i);
        blocks_.push_back({.text = {}, .fault = fault});
      }
      last_ = true;
      return;
    }
  }

  [[nodiscard]] std::vector<Block>& blocks() { return blocks_; }
  [[nodiscard]] bool last() const { return last_; }

 private:
  std::vector<Block> blocks_;
  bool last_ = false;
};

void parse_block(Block& block, std::size_t position, EntrySink& sink) {
  Index lines = 0;
  Index entries = 0;
  try {
    for (Words words(block.text); !words.exhausted(); words.next_line(), ++lines) {
      if (words.line_done()) continue;
      sink.parse(position, words);
      ++entries;
    }
  } catch (const LineFault& fault) {
    block.fault = fault;
  }
  block.lines = lines;
  block.entries = entries;
}

// The lines of the block that come before an entry. Both count from 0.
Index lines_before(const Block& block, Index entry) {
  Index lines = 0;
  for (Words words(block.text); words.line_done() || entry-- > 0; words.next_line()) ++lines;
  return lines;
}

// How far the file has been found sound.
class Tally {
 public:
  Tally(const std::string& name, const MarketHeader& header)
      : name_(&name), header_(&header), lines_(header.size_line) {}

  [[nodiscard]] Index bytes() const { return bytes_; }

  void count(const Block& block) {
    const Index declared = header_->entries;
    if (block.entries > declared - entries_) {
      fail_at(*name_, lines_ + lines_before(block, declared - entries_) + 1,
              text("there are more entries than the ", declared, " that line ", header_->size_line, " declares",
                   header_->symmetry == Symmetry::general ? "" : "; with this symmetry a file lists one triangle"));
    }
    lines_ += block.lines;
    entries_ += block.entries;
    bytes_ += static_cast<Index>(block.text.size());
    if (block.fault) fail_at(*name_, lines_ + 1, block.fault->cause);
    if (bytes_ > free_text_bytes + entries_ * text_bytes_per_entry) {
      fail_at(*name_, lines_,
              text(bytes_, " bytes of text have held only ", entries_, " entries; the limit is ", free_text_bytes,
                   " bytes plus ", text_bytes_per_entry, " for each entry"));
    }
  }

  void check_complete() const {
    if (entries_ == header_->entries) return;
    fail_at(*name_, lines_,
            text("the file ends after ", entries_, " of the ", header_->entries, " entries that line ",
                 header_->size_line, " declares; it may be truncated"));
  }

 private:
  const std::string* name_;
  const MarketHeader* header_;
  Index lines_;
  Index entries_ = 0;
  Index bytes_ = 0;
};

}  // namespace

void read_market_body(LineReader& reader, const std::string& name, const MarketHeader& header, int threads,
                      EntrySink& sink) {
  Tally tally(name, header);
  Round round;
  Round next;
  round.fill(reader, 0, threads);
  // A short file with a huge count is better told that it is short.
  if (!round.last()) {
    check_fits_on_host(static_cast<double>(header.entries) * sink.entry_bytes(),
                       text(name, ", line ", header.size_line, ": ", header.entries, " entries"));
  }
  while (true) {
    std::vector<Block>& blocks = round.blocks();
    sink.start_round(blocks.size());
    // One thread reads ahead while the others parse.
    run_tasks(blocks.size() > 1 ? threads : 1, std::ssize(blocks) + 1, [&](Index task) {
      if (task > 0) {
        const auto position = static_cast<std::size_t>(task - 1);
        parse_block(blocks[position], position, sink);
      } else if (!round.last()) {
        next.fill(reader, tally.bytes(), threads);
      }
    });
    for (const Block& block : blocks) tally.count(block);
    sink.end_round();
    if (round.last()) break;
    std::swap(round, next);
  }
  tally.check_complete();
}

}  // namespace gabbro::impl
