#include "io/options/parse.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "io/source.hpp"
#include "runtime/error.hpp"

// A namespace of our own, so that a program that links the static library may hold another version.
#define nlohmann gabbro_nlohmann  // NOLINT(readability-identifier-naming)
#include <nlohmann/json.hpp>

namespace gabbro::impl::options {
namespace {

constexpr std::size_t most_bytes = 1 << 20;

// Edits between the two, ignoring case and the difference between - and _. An abbreviation counts as one.
std::size_t distance(std::string_view given, std::string_view known) {
  std::string word(given);
  for (char& letter : word) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '-' || letter == ' ') letter = '_';
  }
  if (word == known) return 0;
  if (std::min(word.size(), known.size()) >= 3 && (known.starts_with(word) || word.starts_with(known))) return 1;
  std::vector<std::size_t> edits(known.size() + 1);
  std::iota(edits.begin(), edits.end(), std::size_t{0});
  for (const char letter : word) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t j = 1; j < edits.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == known[j - 1] ? 0 : 1);
      diagonal = edits[j];
      edits[j] = std::min({replaced, edits[j] + 1, edits[j - 1] + 1});
    }
  }
  return edits.back();
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 60;
  return text('"', word.substr(0, longest), word.size() > longest ? "...\"" : "\"");
}

std::string advice_on_unknown(std::string_view given, bool nested) {
  struct Candidate {
    std::string_view name;
    bool nested;
  };
  std::vector<Candidate> all;
  for (const bool level : {nested, !nested}) {
    for (const Key& key : keys(level)) all.push_back({key.name, level});
    if (!level) all.insert(all.end(), {{format_key, false}, {nested_key, false}});
  }
  const Candidate nearest = std::ranges::min(all, {}, [&](const Candidate& one) { return distance(given, one.name); });
  if (2 * distance(given, nearest.name) <= nearest.name.size()) {
    const std::string place = text(", ", nearest.nested ? "inside " : "outside ", quote(nested_key));
    return text("Did you mean ", quote(nearest.name), nearest.nested == nested ? "" : place, "?");
  }
  std::string list;
  for (const Candidate& one : all) {
    if (one.nested == nested) list += text(list.empty() ? "The keys here are " : ", ", one.name);
  }
  return list;
}

// Takes the events of nlohmann's parser, each of which says whether to go on. The first fault is only noted, because a
// later "format" may explain it better.
class Reader {
 public:
  Reader(const std::string& json, const std::string& name) : json_(json), name_(name), stream_(json) {}

  std::vector<Setting> run() {
    constexpr bool to_the_end = true;
    constexpr bool with_comments = true;
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, to_the_end, with_comments);
    if (!fault_.empty()) fail(Status::bad_input, fault_);
    return settings_;
  }

  bool null() { return take("null", {}); }
  bool boolean(bool value) { return take(value ? "true" : "false", {.flag = value}); }
  bool number_integer(std::int64_t value) {
    return take(text(value), {.whole = value, .number = static_cast<double>(value)});
  }
  bool number_unsigned(std::uint64_t value) {
    if (value <= INT64_MAX) return number_integer(static_cast<std::int64_t>(value));
    return take(text(value), {.number = static_cast<double>(value)});
  }
  bool number_float(double value, const std::string& spelling) {
    // A zero would mean the default.
    const bool underflows = value == 0 && spelling.find_first_of("123456789") < spelling.find_first_of("eE");
    if (underflows) return take(spelling + ", which rounds to zero", {});
    if (value != std::floor(value) || std::abs(value) >= 0x1p63) return take(spelling, {.number = value});
    return take(spelling, {.whole = static_cast<std::int64_t>(value), .number = value});
  }
  bool string(const std::string& value) { return take(quote(value), {.word = value}); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return take("binary data", {}); }

  bool start_array(std::size_t /*size*/) {
    take("an array", {});
    ++depth_;
    return true;
  }
  bool start_object(std::size_t /*size*/) {
    if (depth_ > 1 || (depth_ == 1 && key_ != nested_key)) take("an object", {});
    ++depth_;
    return true;
  }
  bool end_array() { return end_object(); }
  bool end_object() {
    --depth_;
    return true;
  }

  bool key(const std::string& name) {
    key_ = name;
    const bool known = find_key() != nullptr || (depth_ == 1 && (name == format_key || name == nested_key));
    if (fault_.empty() && !known) note(text(quote(name), " is no option. ", advice_on_unknown(name, nested())));
    if (fault_.empty() && !seen_.emplace(depth_, name).second) note(text(quote(name), " is given twice; remove one"));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    std::string_view cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    if (cause.starts_with('[')) cause.remove_prefix(cause.find(' ') + 1);
    constexpr std::size_t longest = 200;
    note(text("this is not valid JSON: ", cause.substr(0, longest)));
    return false;
  }

 private:
  // The ways in which a value can be read.
  struct Readings {
    std::optional<bool> flag{};
    std::optional<std::int64_t> whole{};
    std::optional<double> number{};
    std::optional<std::string_view> word{};
  };

  [[nodiscard]] bool nested() const { return depth_ > 1; }

  [[nodiscard]] const Key* find_key() const {
    const auto found = std::ranges::find(keys(nested()), std::string_view(key_), &Key::name);
    return found == keys(nested()).end() ? nullptr : &*found;
  }

  static std::optional<Value> value_for(const Key& key, const Readings& given) {
    if (key.kind == Kind::flag && given.flag) return Value{.whole = *given.flag ? 1 : 0};
    if (key.kind == Kind::count && given.whole) return Value{.whole = *given.whole};
    if (key.kind == Kind::number && given.number) return Value{.number = *given.number};
    for (std::int32_t choice = 0; key.kind == Kind::choice && key.name_of(choice) != nullptr; ++choice) {
      if (given.word == key.name_of(choice)) return Value{.whole = choice};
    }
    return std::nullopt;
  }

  bool take(const std::string& spelling, const Readings& given) {
    if (depth_ == 1 && key_ == format_key && given.whole > newest_format) {
      fault_.clear();
      note(text("format ", spelling, " needs a later Gabbro; this one reads format ", newest_format));
      return false;
    }
    if (!fault_.empty()) return true;
    const auto refuse = [&](const std::string& wanted) {
      note(text(quote(key_), " is ", spelling, ", but must be ", wanted));
    };
    const Key* const key = find_key();
    if (depth_ == 0) {
      note(text(R"(the options must be an object, such as {"method": "cg"}, but are )", spelling));
    } else if (key != nullptr) {
      const std::optional<Value> value = value_for(*key, given);
      if (key->for_zero != nullptr && given.number == 0.0) {
        refuse(text("above 0; ", key->for_zero));
      } else if (value && allows(*key, *value)) {
        settings_.push_back({key, nested(), *value});
      } else {
        refuse(expectation(*key));
      }
    } else if (key_ == nested_key) {
      refuse(R"(an object, such as {"degree": 3})");
    } else if (given.whole < first_format) {
      refuse(text("a format's number, such as ", newest_format));
    }
    return true;
  }

  void note(const std::string& fault) {
    if (!fault_.empty()) return;
    // The parser has read one character past a number, which may be the end of its line.
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    const auto last = json_.begin() + std::max<std::streamoff>(read - 1, 0);
    fault_ = text(name_, ":", 1 + std::count(json_.begin(), last, '\n'), ": ", fault);
  }

  const std::string& json_;
  const std::string& name_;
  std::istringstream stream_;
  int depth_ = 0;
  std::string key_;
  std::set<std::pair<int, std::string>> seen_;
  std::vector<Setting> settings_;
  std::string fault_;
};

}  // namespace

std::vector<Setting> parse(std::string json, const std::string& name) {
  if (json.size() > most_bytes) fail(Status::bad_input, name, " has more than 1 MiB, which no options need");
  // The parser would take it for the end.
  if (json.find('\0') != std::string::npos) fail(Status::bad_input, name, " holds a zero byte; save it as UTF-8 text");
  // Lines, and so comments, may end with a lone CR.
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\r' && json[i + 1] != '\n') json[i] = '\n';
  }
  return Reader(json, name).run();
}

std::vector<Setting> read(const std::string& path) {
  if (path.empty()) fail(Status::bad_input, "the file's name is empty");
  File file = open_file(native_path(path), "rb");
  if (!file) fail(Status::bad_input, path, ": cannot open it: ", system_cause());
  const auto source = decode_text(open_source(std::move(file), path));
  return parse(std::string(source->peek(most_bytes + 1)), path);
}

}  // namespace gabbro::impl::options
