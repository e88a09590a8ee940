#include "io/fortran.hpp"

#include <algorithm>

#include "io/words.hpp"
#include "runtime/error.hpp"

namespace gabbro::impl {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

FortranFormat parse_format(std::string_view given) {
  constexpr Index largest = 100000;
  const auto fault = [&] {
    return LineFault{text("the format ", excerpt(given), " is not like (16I5) or (1P,4E20.12)")};
  };
  std::string plain = lower_case(given);
  std::erase_if(plain, [](char c) { return c == ' ' || c == '\t'; });
  const char* at = plain.c_str();
  const auto count = [&](Index absent) {
    if (!is_digit(*at)) return absent;
    Index value = 0;
    for (; is_digit(*at) && value <= largest; ++at) value = value * 10 + (*at - '0');
    return value;
  };

  FortranFormat format;
  while (*at != '\0') {
    const Index number = count(1);
    const char letter = *at++;
    if (letter == 'p') {
      format.scale = number;
    } else if (letter == 'x') {
      format.width += number;
    } else if (letter == '(' || letter == ',') {
      format.per_line *= number;
    } else if (std::string_view("iedfg").find(letter) != npos) {
      if (*at == 's' || *at == 'n') ++at;
      format.per_line *= number;
      format.width += count(0);
      if (*at == '.' && letter != 'i') {
        ++at;
        format.decimals = count(0);
      }
      if (format.per_line == 0 || format.width == 0) break;
      return format;
    } else {
      break;
    }
    if (format.per_line > largest) break;
  }
  throw fault();
}

}  // namespace

std::vector<FortranFormat> parse_fortran_formats(std::string_view line) {
  std::vector<FortranFormat> formats;
  std::size_t first = 0;
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '(' && depth++ == 0) first = i;
    if (line[i] == ')' && --depth == 0) formats.push_back(parse_format(line.substr(first, i + 1 - first)));
  }
  if (depth != 0) throw LineFault{"the parentheses of the formats do not match"};
  return formats;
}

// Whether the line has its numbers where the format puts them, each at the right of its field.
bool FortranList::split_by_width(std::string_view line, Index wanted) {
  constexpr std::size_t card_data = 72;
  constexpr std::size_t card = 80;
  const auto length = static_cast<std::size_t>(wanted * format_.width);
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  if (line.size() < length) return false;
  if (line.size() > length) {
    // A card may end with its serial number, and a list's last card with remains of the one before.
    const std::size_t rest = line.find_first_not_of(' ', length);
    const bool numbered = rest >= card_data && length <= card_data && line.size() == card;
    const bool remains = wanted < format_.per_line && rest > length && line.size() <= card;
    if (!numbered && !remains) return false;
  }
  const auto width = static_cast<std::size_t>(format_.width);
  fields_.clear();
  for (std::size_t at = 0; at < length; at += width) {
    const std::string_view field = trimmed(line.substr(at, width));
    const std::size_t blank = field.find_first_of(" \t");
    if (field.empty() || !line.substr(at, width).ends_with(field)) return false;
    if (blank != npos && field.substr(0, blank).find_last_not_of("+-") != field.find_first_of("eEdD")) return false;
    fields_.push_back(field);
  }
  return true;
}

// Many writers stray from their declared widths, and then part the numbers with blanks.
void FortranList::split(std::string_view line, Index wanted) {
  if (split_by_width(line, wanted)) return;
  split_at_blanks(line, fields_);
  if (std::ssize(fields_) == wanted) return;
  throw LineFault{text("the line should hold ", wanted, " of the ", what_, " fields, ", format_.width,
                       " characters each, but has ", fields_.size(), " words in ", line.size(), " characters")};
}

std::string_view FortranList::field() {
  if (taken_ == fields_.size()) {
    const auto line = lines_->next();
    if (!line) {
      throw LineFault{text("the file ends after ", done_, " of ", count_, " ", what_, " fields; it may be truncated")};
    }
    split(*line, std::min(format_.per_line, count_ - done_));
    lines_->count_entries(std::ssize(fields_));
    taken_ = 0;
  }
  ++done_;
  return fields_[taken_++];
}

Index FortranList::whole_number() { return to_whole_number(field(), what_); }

double FortranList::number() {
  const std::string_view given = field();
  std::string plain = lower_case(given);
  if (plain.find('n') != npos) return to_number(given, what_);  // inf or nan

  // Old compilers write E 05 for E+05, and all write 1.0-100 for 1.0E-100.
  std::size_t exponent = plain.find_first_of("ed");
  if (exponent != npos) {
    plain.erase(std::remove(plain.begin() + static_cast<std::ptrdiff_t>(exponent), plain.end(), ' '), plain.end());
  } else if (exponent = plain.find_first_of("+-", 1); exponent != npos) {
    plain = text(plain.substr(0, exponent), 'e', plain.substr(exponent));
  } else if (format_.scale != 0) {
    plain += text("e-", format_.scale);
  }
  const auto value = as_number(plain, what_);
  if (!value) throw LineFault{text("the ", what_, " ", excerpt(given), " is not a number")};
  if (*value != 0 && format_.decimals > 0 && plain.find('.') == npos) {
    throw LineFault{text("the ", what_, " ", excerpt(given),
                         " is ambiguous: it has no decimal point, so Fortran would ", "take its last ",
                         format_.decimals, " digits as decimals; add the point")};
  }
  return *value;
}

}  // namespace gabbro::impl
