// Seeded random choreographies that are mostly parallel regions, and mostly realizable or nearly so: the diagrams on
// which slices are cut, and on which a wrong rule would show. Half of them also have boundary events, terminate ends,
// sub-choreographies and forks that cross.
#pragma once

#include "bpmn/diagram.hpp"

#include <cstdint>

namespace chorvet::test {

bpmn::Diagram random_regions(std::uint32_t seed);

} // namespace chorvet::test
