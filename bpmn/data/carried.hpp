// What a message says that it carries.
#pragma once

#include "bpmn/diagram.hpp"
#include "calculus/guards/domain.hpp"

namespace chorvet::bpmn {

struct Field {
    std::string name;
    calculus::Declaration declared;
};

// The variables of its signature, as in "quote(uint price, bool firm)", and of JSON `properties` in its documentation.
// Throws InputError, at `line`, if that JSON is past a limit.
std::vector<Field> fields_of(const Message& message, int line);

// What follows "carries:" on each line of its documentation: variables and gateways, with commas between them.
std::vector<std::string> carries_lines(const Message& message);

// Tidied, and without the empty ones.
std::vector<std::string> split_names(std::string_view text, std::string_view separators);

} // namespace chorvet::bpmn
