// The choreographies of a file that the command line asks for.
#pragma once

#include "bpmn/read/choreographies.hpp"
#include "tools/chorvet/options/groups.hpp"

#include <string>
#include <vector>

namespace chorvet::tools {

// At least one. Throws InputError if the file cannot be read or --choreography matches nothing in it.
std::vector<bpmn::ReadChoreography> load_choreographies(const std::string& file, const ChoreographyOptions& options,
                                                        const lts::Limits& limits);

// The same for a file that has been read.
std::vector<bpmn::ReadChoreography> choreographies_in(std::string_view bytes, const ChoreographyOptions& options);

// For a command that takes one. Throws InputError if there are several.
bpmn::ReadChoreography only_choreography(std::vector<bpmn::ReadChoreography> all);

} // namespace chorvet::tools
