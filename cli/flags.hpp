// Declaring a command's options, and checking their values.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <gabbro/error.hpp>
#include <gabbro/types.hpp>
#include <string>
#include <vector>

#include "suggest.hpp"

namespace gabbro::cli {

[[noreturn]] inline void refuse(const std::string& message) { throw Error(Status::invalid_argument, message); }

// The library numbers its choices from 0 without gaps.
inline Names names_from(const char* (*name_of)(std::int32_t)) {
  Names names;
  while (const char* name = name_of(static_cast<std::int32_t>(names.size()))) names.emplace_back(name);
  return names;
}

inline std::string joined(const Names& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() || name.empty() ? "" : "|") + name;
  return list;
}

// NaN unless all of the word is a number.
inline double number(const std::string& word) {
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  return *end != '\0' ? std::nan("") : value;
}

// Declares a command's options. Each takes one word, which is checked here so that all messages read alike.
class Options {
 public:
  explicit Options(CLI::App& command, std::string group = "Options") : command_(&command), group_(std::move(group)) {}

  void flag(const std::string& flag, const std::string& help, bool& value) {
    command_->add_flag_callback(flag, [&value] { value = true; }, help)->disable_flag_override()->group(group_);
  }

  void op(const std::string& flag, const std::string& help, Op chosen, Op& value) {
    const auto take = [chosen, &value] {
      if (value != Op::none && value != chosen) refuse("give either --transpose or --adjoint, not both");
      value = chosen;
    };
    command_->add_flag_callback(flag, take, help)->disable_flag_override()->group(group_);
  }

  template <class Text>
  void text(const std::string& flag, const std::string& kind, const std::string& help, Text& value) {
    add(flag, kind, help, [&value](const std::string& word) { value = word; });
  }

  // The value becomes the position of the name.
  template <class Choice>
  void choice(const std::string& flag, const Names& names, const std::string& help, Choice& value) {
    add(flag, joined(names), help, [flag, names, &value](const std::string& word) {
      const auto found = std::ranges::find(names, word);
      if (found == names.end()) {
        refuse(with_suggestion(flag + " '" + word + "' is unknown; use one of " + joined(names), nearest(word, names)));
      }
      value = static_cast<Choice>(found - names.begin());
    });
  }

  template <class Count>
  void count(const std::string& flag, Index most, const std::string& help, Count& value) {
    add(flag, "N", help, [flag, most, &value](const std::string& word) {
      const double given = number(word);
      if (given != std::floor(given) || given < 1 || given > static_cast<double>(most)) {
        refuse(flag + " '" + word + "' is not a whole number from 1 to " + std::to_string(most));
      }
      value = static_cast<Count>(given);
    });
  }

  void positive(const std::string& flag, const std::string& help, double& value) {
    add(flag, "X", help, [flag, &value](const std::string& word) {
      value = number(word);
      if (!std::isfinite(value) || value <= 0) refuse(flag + " '" + word + "' is not a positive number such as 1e-8");
    });
  }

 private:
  void add(const std::string& flag, const std::string& kind, const std::string& help,
           const std::function<void(const std::string&)>& take) {
    const auto checked = [flag, take](const std::string& word) {
      if (word.empty() || word.starts_with("--")) refuse(flag + " needs a value");
      take(word);
    };
    command_->add_option_function<std::string>(flag, checked, help)->type_name(kind)->group(group_);
  }

  CLI::App* command_;
  std::string group_;
};

}  // namespace gabbro::cli
