// What BPMN has no element for is typed into documentation, on lines such as "sets: bool approved".
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chorvet::bpmn {

using Keywords = std::initializer_list<std::string_view>; // In lower case.

// The tidied rest of the line, if it starts with one of the keywords, in any letter case, and a colon.
std::optional<std::string> after_keyword(std::string_view line, Keywords keywords);

// The same for each such line.
std::vector<std::string> keyword_lines(std::string_view documentation, Keywords keywords);

// The parts between any of the separators: tidied, and without the empty ones.
std::vector<std::string> split_names(std::string_view text, std::string_view separators);

} // namespace chorvet::bpmn
