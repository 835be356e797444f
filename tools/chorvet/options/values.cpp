#include "tools/chorvet/options/values.hpp"

#include "lts/support/spelling.hpp"
#include "tools/chorvet/options/command_line.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace chorvet::tools {

std::size_t parse_count(std::string_view text, std::size_t least, std::size_t most) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc{} || end != text.end() || count < least || count > most)
        throw UsageError(fmt::format("expected a whole number from {} to {}, not '{}'", least, most, text));
    return count;
}

unsigned parse_positive(std::string_view text, unsigned most) {
    return static_cast<unsigned>(parse_count(text, 1, most));
}

std::size_t parse_size(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
    std::string unit = boost::to_lower_copy(std::string(end, text.end()));
    unit.erase(0, unit.find_first_not_of(' '));
    if (const auto prefix = std::string_view("kmgt").find(unit[0]); prefix != std::string_view::npos) {
        number = std::ldexp(number, 10 * (static_cast<int>(prefix) + 1));
        unit.erase(0, unit.substr(1) == "ib" ? 2 : 1);
    }
    const bool in_range = number >= 1 && number < 0x1p63;
    if (error != std::errc{} || !in_range || (!unit.empty() && unit != "b"))
        throw UsageError(fmt::format("expected a size such as 500M or 2G, not '{}'", text));
    return static_cast<std::size_t>(number);
}

calculus::Duration parse_time(std::string_view text) {
    if (const auto duration = calculus::parse_duration(text)) return *duration;
    throw UsageError(fmt::format("expected a duration with its unit, such as 30s, 5m or 1h30m, not '{}'", text));
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
        throw UsageError(
            fmt::format("expected {}, not '{}'{}", alternatives(choices), text, suggestion(text, choices)));
    return static_cast<std::size_t>(found - choices.begin());
}

std::string alternatives(const std::vector<std::string_view>& words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
        text += words[i];
    }
    return text;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known) {
    const std::string lower = boost::to_lower_copy(std::string(typed));
    const std::size_t letters = lower.size() - std::min(lower.size(), lower.find_first_not_of('-'));
    // Two edits allow for swapped letters, but would make any short word close to any other.
    std::size_t fewest = letters < 4 ? 2 : 3;
    std::string_view best;
    for (const std::string_view word : known) {
        const std::size_t edits = letters >= 3 && word.starts_with(lower) ? 1 : lts::edits_between(lower, word);
        if (edits >= fewest) continue;
        fewest = edits;
        best = word;
    }
    return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

} // namespace chorvet::tools
