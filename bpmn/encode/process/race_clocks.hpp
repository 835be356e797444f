// The step that wins at an event-based gateway also gives the other tokens of its branch. That is exact without time.
// With time, their clocks would start then, and not when the gateway was reached.
#pragma once

#include "bpmn/collaboration.hpp"
#include "calculus/tokens/token_net.hpp"

namespace chorvet::bpmn {

// What such a step gives beside its own token. Nothing for any other step.
std::vector<calculus::tokens::PlaceId> carried_by(const Collaboration& model, const calculus::tokens::TokenNet& net,
                                                  const calculus::tokens::Transition& step);

// Throws InputError if a branch waits for several things at once, of which one has a window or a duration.
void require_exact_clocks(const Collaboration& model, const calculus::tokens::TokenNet& net);

} // namespace chorvet::bpmn
