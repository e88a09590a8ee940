#include "io/npy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/entries.hpp"
#include "io/readers.hpp"
#include "io/words.hpp"

namespace gabbro::impl {
namespace {

constexpr Index piece_elements = 16384;
constexpr auto npos = std::string_view::npos;

// What follows a key in the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == npos) throw LineFault{text("the header has no '", key, "'")};
  return trimmed(header.substr(colon + 1));
}

double from_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31)
    size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace

NpyArray::NpyArray(Source& source, std::string name, const RowPart& part) : name_(std::move(name)), part_(part) {
  constexpr std::uint64_t longest_header = 65535;
  try {
    const std::string start = source.take(8, "a NumPy header");
    if (!start.starts_with("\x93NUMPY")) throw LineFault{"it is not a NumPy array"};
    if (start[6] < 1 || start[6] > 3) throw LineFault{text("version ", int{start[6]}, " of NumPy's format is unknown")};
    const std::uint64_t length = little_endian(source.take(start[6] == 1 ? 2 : 4, "a NumPy header"));
    if (length > longest_header)
      throw LineFault{text("the header is longer than the limit of ", longest_header, " bytes")};
    parse_header(source.take(static_cast<std::size_t>(length), "a NumPy header"));
  } catch (const LineFault& fault) {
    fail(Status::bad_input, name_, ": ", fault.cause);
  }
  for (Index done = 0; done < size_; done += piece_elements) {
    std::string& piece =
        pieces_.emplace_back(static_cast<std::size_t>(std::min(piece_elements, size_ - done) * bytes_), '\0');
    if (const std::size_t count = source.read(piece); count < piece.size()) {
      fail(Status::bad_input, name_, ": it ends after ", done + static_cast<Index>(count) / bytes_, " of the ", size_,
           " elements that its header declares; it is truncated");
    }
    if (part.count > 1 && !touches_part(done, std::min(done + piece_elements, size_) - 1)) std::string().swap(piece);
  }
}

bool NpyArray::touches_part(Index first, Index last) const {
  const Index rows = shape_.empty() ? 1 : shape_[0];
  const RowRun kept = part_.of(rows);
  const Index top = first / stride(0) % rows;
  const Index bottom = top + last / stride(0) - first / stride(0);  // It passes `rows` where a new column begins.
  return (top < kept.end() && bottom >= kept.first) || bottom - rows >= kept.first;
}

void NpyArray::parse_header(std::string_view header) {
  const std::string_view type = after_key(header, "descr");
  if (!type.starts_with('\'') && !type.starts_with('"'))
    throw LineFault{"it holds records; save a plain array of numbers"};
  parse_type(type.substr(1, type.find(type[0], 1) - 1));

  const std::string_view order = after_key(header, "fortran_order");
  fortran_order_ = order.starts_with("True");
  if (!fortran_order_ && !order.starts_with("False")) throw LineFault{"the header's order is neither True nor False"};

  const std::string_view tuple = after_key(header, "shape");
  if (!tuple.starts_with('(') || tuple.find(')') == npos) throw LineFault{"the header's shape is not in parentheses"};
  std::string lengths(tuple.substr(1, tuple.find(')') - 1));
  std::ranges::replace_if(lengths, [](char c) { return c == ',' || c == 'L'; }, ' ');  // Python 2 wrote 3L.
  std::vector<std::string_view> words;
  split_at_blanks(lengths, words);
  // An empty array is held to the limit too, so that no product of its lengths overflows.
  double elements = 1;
  for (const std::string_view word : words) {
    shape_.push_back(to_whole_number(word, "shape's length"));
    elements *= static_cast<double>(std::max<Index>(shape_.back(), 1));
  }
  check_fits_on_host(part_.share() * elements * (bytes_ + (kind_ == 'c' ? 16 : 8)),
                     text(name_, ": ", elements, " elements"));
  for (const Index length : shape_) size_ *= length;
}

void NpyArray::parse_type(std::string_view type) {
  constexpr std::string_view known = " b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 S3 U3 ";
  if (type.size() < 3 || std::string_view("<>|").find(type[0]) == npos || type.find(' ') != npos ||
      known.find(text(' ', type.substr(1), ' ')) == npos) {
    throw LineFault{
        text("the element type ", excerpt(type), " cannot be read; save the array as float64 or complex128")};
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  bytes_ = static_cast<int>(to_whole_number(type.substr(2), "element's size")) * (kind_ == 'U' ? 4 : 1);
}

Index NpyArray::stride(std::size_t axis) const {
  Index distance = 1;
  for (std::size_t other = 0; other < shape_.size(); ++other) {
    if (fortran_order_ ? other < axis : other > axis) distance *= shape_[other];
  }
  return distance;
}

const char* NpyArray::element(Index k) const {
  return pieces_[static_cast<std::size_t>(k / piece_elements)].data() + k % piece_elements * bytes_;
}

std::uint64_t NpyArray::bits(const char* at, int bytes) const {
  std::uint64_t value = 0;
  for (int i = 0; i < bytes; ++i) value = value << 8 | static_cast<unsigned char>(at[big_endian_ ? i : bytes - 1 - i]);
  return value;
}

double NpyArray::real(const char* at, int bytes) const {
  if (bytes == 8) return std::bit_cast<double>(bits(at, 8));
  return bytes == 4 ? double{std::bit_cast<float>(static_cast<std::uint32_t>(bits(at, 4)))} : from_half(bits(at, 2));
}

Field NpyArray::field() const {
  if (kind_ == 'S' || kind_ == 'U') fail(Status::bad_input, name_, ": it holds text, not numbers");
  if (kind_ == 'c') return Field::complex;
  return kind_ == 'f' ? Field::real : Field::integer;
}

Index NpyArray::integer(Index k) const {
  if (field() != Field::integer) fail(Status::bad_input, name_, ": it must hold integers");
  const std::uint64_t value = bits(element(k), bytes_);
  if (kind_ != 'i') return static_cast<Index>(std::min<std::uint64_t>(value, std::numeric_limits<Index>::max()));
  const int unused = 64 - 8 * bytes_;
  return static_cast<Index>(value << unused) >> unused;
}

std::string NpyArray::word() const {
  if (size_ != 1 || (kind_ != 'S' && kind_ != 'U')) fail(Status::bad_input, name_, ": it must hold one word");
  std::string letters = pieces_.front();
  std::erase(letters, '\0');
  return letters;
}

Complex<double> NpyArray::value(Index k) const {
  const char* at = element(k);
  if (kind_ == 'f') return make<Complex<double>>(real(at, bytes_));
  if (kind_ == 'c') return make<Complex<double>>(real(at, bytes_ / 2), real(at + bytes_ / 2, bytes_ / 2));
  return make<Complex<double>>(kind_ == 'i' ? static_cast<double>(integer(k)) : static_cast<double>(bits(at, bytes_)));
}

HostMatrix NpyArray::to_matrix(const ReadOptions& options) const {
  if (shape_.size() > 2)
    fail(Status::bad_input, name_, ": it has ", shape_.size(), " dimensions, but a matrix has two");
  HostMatrix a;
  a.name = name_;
  a.field = field();
  a.rows = shape_.empty() ? 1 : shape_[0];
  a.cols = shape_.size() == 2 ? shape_[1] : 1;
  check_shape_fits(a.rows, a.cols, name_, options.part);
  a.narrow_to(options.part.of(a.rows));
  const Index down = stride(0);
  const Index across = stride(1);
  try {
    fill_dense(a, options, [&](const AddEntry& add) {
      constexpr Index band = 64;  // Rows at a time, so that a transposition stays in the cache.
      const Index end = a.first_row + a.rows;
      for (Index top = a.first_row; top < end; top += band) {
        for (Index j = 0; j < a.cols; ++j) {
          for (Index i = top; i < std::min(end, top + band); ++i) add(i, j, value(i * down + j * across));
        }
      }
    });
  } catch (const LineFault& fault) {
    fail(Status::bad_input, name_, ": ", fault.cause);
  }
  return a;
}

HostMatrix read_npy(Source& source, const ReadOptions& options) {
  const NpyArray array(source, source.name(), options.part);
  if (!source.peek(1).empty()) fail(Status::bad_input, source.name(), ": there is more data than its header declares");
  return array.to_matrix(options);
}

}  // namespace gabbro::impl
