// How the names in a file are trimmed and compared. All text is valid UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace chorvet::bpmn {

std::string_view trimmed(std::string_view text);

// Equal for names that differ only in letter case.
std::string lower_case(std::string_view name);

} // namespace chorvet::bpmn
