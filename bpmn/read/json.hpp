// Small JSON documents as trees. Those that may be large, game structures and logs, are streamed by their own readers.
#pragma once

#include <nlohmann/json.hpp>

#include <string_view>

namespace chorvet::bpmn {

// `text` is UTF-8, and starts on `first_line` of its file. Throws InputError, also past the limits of docs/limits.md.
nlohmann::json parse_json(std::string_view text, int first_line = 1);

// A message of the JSON library without its code.
std::string json_problem(const nlohmann::json::exception& error);

} // namespace chorvet::bpmn
