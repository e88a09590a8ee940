// What a mistyped name may have meant.
#pragma once

#include <string>
#include <vector>

namespace gabbro::cli {

using Names = std::vector<std::string>;

// The name that is a few slips from the word, or else one that begins as it does. Empty if there is none.
std::string nearest(const std::string& word, const Names& names);

// A path that exists and is near to this one, which does not. Empty if there is none.
std::string nearest_file(const std::string& name);

// The message, followed by the question if there is a name.
std::string with_suggestion(const std::string& message, const std::string& name);

}  // namespace gabbro::cli
