#include "suggest.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "paths.hpp"
#include "text.hpp"

namespace gabbro::cli {
namespace {

namespace fs = std::filesystem;

std::string bare(const std::string& word) {
  return lower_case(word.substr(std::min(word.find_first_not_of('-'), word.size())));
}

// A slip adds, drops or changes a letter, or swaps two neighbours.
std::size_t slips_between(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

Names names_in(const fs::path& folder) {
  constexpr std::size_t most_listed = 20'000;
  Names names;
  std::error_code failure;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure);
       !failure && entry != fs::directory_iterator() && names.size() < most_listed; entry.increment(failure)) {
    names.push_back(name_of(entry->path().filename()));
  }
  std::ranges::sort(names);
  return names;
}

// A shared extension says nothing: a.mtx is no slip for b.mtx, but is one for a.mtx.gz.
std::string nearest_entry(const std::string& word, Names names) {
  const auto stem = [](const std::string& name) { return name.substr(0, name.find('.', 1)); };
  std::erase_if(names, [&](const std::string& name) { return nearest(stem(word), {stem(name)}).empty(); });
  const auto slips = [&](const std::string& name) { return slips_between(lower_case(word), lower_case(name)); };
  return names.empty() ? "" : *std::ranges::min_element(names, {}, slips);
}

}  // namespace

std::string nearest(const std::string& word, const Names& names) {
  constexpr std::size_t longest_name = 255;
  const std::string typed = bare(word);
  if (typed.empty() || typed.size() > longest_name) return "";
  std::string best;
  std::tuple<bool, std::size_t> least{true, std::string::npos};
  for (const std::string& name : names) {
    const std::string known = bare(name);
    const std::size_t shorter = std::min(typed.size(), known.size());
    const std::size_t slips = slips_between(typed, known);
    const bool near = slips < shorter && slips <= std::min<std::size_t>((typed.size() + 2) / 4, 3);
    const bool begins_alike = shorter >= 3 && typed.compare(0, shorter, known, 0, shorter) == 0;
    if ((!near && !begins_alike) || std::tuple(!near, slips) >= least) continue;
    least = {!near, slips};
    best = name;
  }
  return best;
}

std::string nearest_file(const std::string& name) {
  fs::path found;
  std::error_code absent;
  for (const fs::path& part : path_of(name)) {
    const bool there = fs::exists(found / part, absent);
    found /= there ? part : path_of(nearest_entry(name_of(part), names_in(found)));
    if (!there && !found.has_filename()) return "";
  }
  return fs::is_regular_file(found, absent) && found != path_of(name) ? name_of(found) : "";
}

std::string with_suggestion(const std::string& message, const std::string& name) {
  return name.empty() ? message : text(message, message.ends_with('.') ? "" : ".", " Did you mean '", name, "'?");
}

}  // namespace gabbro::cli
