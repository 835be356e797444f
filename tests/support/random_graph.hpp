// Control flow that a process and a choreography can both have, as a sketch for process_text.
#pragma once

#include "bpmn/collaboration.hpp"

#include <cstdint>
#include <string>

namespace chorvet::test {

// Gateways of each kind, loops, flows across blocks, terminate ends, sub-processes and boundary events. Many are
// unsound.
std::string random_graph(std::uint32_t seed);

// The same graph, in which each task is a message with its name. The model must be one process.
bpmn::Diagram as_choreography(const bpmn::Collaboration& model);

} // namespace chorvet::test
