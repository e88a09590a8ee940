// What the entries of a Matrix Market file mean.
#include <algorithm>
#include <vector>

#include "io/csr_builder.hpp"
#include "io/entries.hpp"
#include "io/market_body.hpp"
#include "io/readers.hpp"

namespace gabbro::impl {
namespace {

// The refusals are apart, so that what calls them is small enough to be inlined.
[[noreturn]] void refuse_extra_word(std::string_view word, const MarketHeader& header) {
  throw LineFault{text("there is an extra word, ", excerpt(word), ", after an entry that the banner calls ",
                       header.dense ? "array " : "coordinate ", field_name(header.field))};
}

[[noreturn]] void refuse_index(const char* what, Index index, Index size) {
  if (index == 0) throw LineFault{text("the ", what, " is 0, but Matrix Market counts from 1; add 1 to every index")};
  throw LineFault{text("the ", what, " ", index, " is beyond the declared size of ", size)};
}

template <class V>
inline V parse_value(Words& words, const MarketHeader& header) {
  V value = make<V>(1);
  if constexpr (has_imaginary<V>) {
    value.x = words.number("real part");
    value.y = words.number("imaginary part");
  } else if (header.field != Field::pattern) {
    value = words.number("value");
  }
  if (!words.line_done()) refuse_extra_word(words.word(), header);
  return value;
}

// From 1 in the file, from 0 in the result.
inline Index parse_index(Words& words, const char* what, Index size) {
  const Index index = words.whole_number(what);
  if (index == 0 || index > size) refuse_index(what, index, size);
  return index - 1;
}

template <class V, class I>
class CoordinateSink final : public EntrySink {
 public:
  CoordinateSink(const MarketHeader& header, const ReadOptions& options)
      : header_(header),
        finite_only_(options.finite_only),
        share_(options.part.share()),
        builder_(options.part.of(header.rows), options.threads) {}

  [[nodiscard]] double entry_bytes() const override {
    return share_ * sizeof(typename Builder::Entry) * (header_.symmetry == Symmetry::general ? 1 : 2);
  }

  void start_round(std::size_t blocks) override {
    batches_.resize(blocks);
    for (auto& batch : batches_) batch.clear();
  }

  void parse(std::size_t block, Words& words) override {
    const Index i = parse_index(words, "row index", header_.rows);
    const Index j = header_.vector ? 0 : parse_index(words, "column index", header_.cols);
    const V value = parse_value<V>(words, header_);
    if (finite_only_ && !is_finite(value)) {
      throw LineFault{text("row ", i + 1, ", column ", j + 1, " is ", not_finite(value))};
    }
    builder_.add(batches_[block], i, j, value);
    if (header_.symmetry == Symmetry::general) return;
    if (i != j) {
      builder_.add_mirror(batches_[block], j, i, mirrored(value, header_.symmetry));
    } else if (const char* fault = diagonal_fault(value, header_.symmetry)) {
      throw LineFault{fault};
    }
  }

  void end_round() override { builder_.append(batches_); }

  void finish(HostMatrix& a) {
    batches_ = std::vector<typename Builder::Batch>();
    builder_.finish(a, finite_only_);
  }

 private:
  using Builder = CsrBuilder<V, I>;

  MarketHeader header_;
  bool finite_only_;
  double share_;
  Builder builder_;
  std::vector<typename Builder::Batch> batches_;
};

// The place of an array's next value. The file goes down each column; with a symmetry, from the diagonal or just below.
struct ArrayCursor {
  explicit ArrayCursor(const MarketHeader& header) : rows(header.rows), symmetry(header.symmetry), i(top()) {}

  [[nodiscard]] Index top() const {
    return symmetry == Symmetry::general ? 0 : j + (symmetry == Symmetry::skew ? 1 : 0);
  }
  [[nodiscard]] bool mirrors_into(RowRun kept) const { return symmetry != Symmetry::general && kept.holds(j); }
  [[nodiscard]] bool touches(RowRun kept) const { return kept.holds(i) || mirrors_into(kept); }

  void advance() {
    if (++i < rows) return;
    ++j;
    i = top();
  }

  Index rows;
  Symmetry symmetry;
  Index j = 0;
  Index i;
};

template <class V>
class ArraySink final : public EntrySink {
 public:
  ArraySink(const MarketHeader& header, const ReadOptions& options)
      : header_(header),
        finite_only_(options.finite_only),
        share_(options.part.share()),
        kept_(options.part.of(header.rows)),
        next_(header) {}

  [[nodiscard]] double entry_bytes() const override {
    return share_ * sizeof(V) * (header_.symmetry == Symmetry::general ? 1 : 2);
  }

  void start_round(std::size_t blocks) override {
    batches_.resize(blocks);
    for (Batch& batch : batches_) batch.values.clear();
  }

  void parse(std::size_t block, Words& words) override {
    const V value = parse_value<V>(words, header_);
    if (finite_only_ && !is_finite(value)) throw LineFault{text("the value is ", not_finite(value))};
    batches_[block].values.push_back(value);
  }

  void end_round() override {
    for (Batch& batch : batches_) {
      if (kept_.count < header_.rows) drop_other_rows(batch.values);
      std::ranges::copy(batch.values, listed_.extend(std::ssize(batch.values)));
    }
  }

  void finish(HostMatrix& a) {
    a.narrow_to(kept_);
    const auto& values = a.values.emplace<HostArray<V>>(a.rows * a.cols);
    ArrayCursor at(header_);
    listed_.consume([&](V value) {
      while (!at.touches(kept_)) at.advance();
      const Index i = at.i;
      const Index j = at.j;
      if (const char* fault = i == j ? diagonal_fault(value, a.symmetry) : nullptr) {
        fail(Status::bad_input, a.name, ", row ", i + 1, ": ", fault);
      }
      if (at.mirrors_into(kept_)) values[j - kept_.first + i * a.rows] = mirrored(value, a.symmetry);
      if (kept_.holds(i)) values[i - kept_.first + j * a.rows] = value;
      at.advance();
    });
    a.nnz = std::count_if(values.begin(), values.end(), [](V value) { return !is_zero(value); });
  }

 private:
  // Apart, because threads append to neighbours.
  struct alignas(128) Batch {
    std::vector<V> values;
  };

  void drop_other_rows(std::vector<V>& values) {
    std::size_t count = 0;
    for (const V value : values) {
      if (next_.touches(kept_)) values[count++] = value;
      next_.advance();
    }
    values.resize(count);
  }

  MarketHeader header_;
  bool finite_only_;
  double share_;
  RowRun kept_;
  ArrayCursor next_;
  Pile<V> listed_;
  std::vector<Batch> batches_;
};

template <class V>
void read_entries(LineReader& reader, const MarketHeader& header, const ReadOptions& options, HostMatrix& a) {
  const auto read_into = [&](auto sink) {
    read_market_body(reader, a.name, header, options.threads, sink);
    sink.finish(a);
  };
  if (header.dense) {
    read_into(ArraySink<V>(header, options));
  } else {
    with_index_for(std::max(a.rows, a.cols),
                   [&]<class I>(I /*type*/) { read_into(CoordinateSink<V, I>(header, options)); });
  }
}

}  // namespace

HostMatrix read_market(Source& source, const ReadOptions& options) {
  LineReader reader(source);
  const MarketHeader header = read_market_header(reader, source.name());
  check_shape_fits(header.rows, header.cols, text(source.name(), ", line ", header.size_line), options.part);
  HostMatrix a;
  a.name = source.name();
  a.rows = header.rows;
  a.cols = header.cols;
  a.field = header.field;
  a.symmetry = header.symmetry;
  a.dense = header.dense;
  if (header.field == Field::complex) {
    read_entries<Complex<double>>(reader, header, options, a);
  } else {
    read_entries<double>(reader, header, options, a);
  }
  return a;
}

}  // namespace gabbro::impl
