// Names as people type them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace chorvet::lts {

// The bytes of the white space character that starts `text`, or 0. Unicode's other spaces count, also those of no
// width.
std::size_t space_at_start(std::string_view text);

// Trimmed, with each run of white space as one space, and in Unicode's composed form.
std::string single_spaced(std::string_view text);

// Levenshtein's distance, in bytes.
std::size_t edits_between(std::string_view from, std::string_view to);

} // namespace chorvet::lts
