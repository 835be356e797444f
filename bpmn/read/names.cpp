#include "bpmn/read/names.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <locale>

namespace chorvet::bpmn {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

} // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string lower_case(std::string_view name) {
    std::string result(name);
    for (char& c : result)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    if (std::ranges::all_of(result, [](char c) { return static_cast<unsigned char>(c) < 128; })) return result;

    // Not the user's locale: a verdict must not depend on it. Going through upper case joins the two Greek sigmas.
    static const std::locale unicode("C.UTF-8");
    auto wide = boost::locale::conv::utf_to_utf<wchar_t>(result);
    for (wchar_t& c : wide) c = std::tolower(std::toupper(c, unicode), unicode);
    return boost::locale::conv::utf_to_utf<char>(wide);
}

} // namespace chorvet::bpmn
