// Gateways, start, end and link events act before any task, message or timer: ordinary ones first, then inclusive
// joins, then the ends that empty a scope. To the scope around it, all that a sub-process does at once is ordinary, so
// the last two ranks come once for each depth, from the inside out.
#include "bpmn/encode/process/encoder.hpp"

#include <algorithm>

namespace chorvet::bpmn::processes {

// A signal that nothing catches is no message, and its event hands the token on like any other.
void Encoder::pass_unheard_signals() {
    for (Transition& step : result_.net.transitions)
        if (step.deed(Act::signal) != nullptr && listeners_of(result_.net, step).empty() &&
            result_.net.places[step.takes.front()].node == step.deeds.front().node)
            step.pace = Pace::routing;
}

void Encoder::take_turn(Transition& start) {
    start.pace = Pace::waiting;
    start.window = TimeWindow{.latest = Duration{0}};
}

// Start events are alternatives, so one that needs no trigger must not always beat one that waits for its message.
void Encoder::level_alternatives() {
    auto& transitions = result_.net.transitions;
    for (const std::vector<TransitionId>& alternatives : takers_) {
        if (std::ranges::all_of(alternatives, [&](TransitionId id) { return transitions[id].pace < Pace::waiting; }))
            continue;
        for (const TransitionId id : alternatives)
            if (transitions[id].pace == Pace::routing) take_turn(transitions[id]);
    }
}

void Encoder::rank_steps() {
    pass_unheard_signals();
    level_alternatives();
    std::vector<calculus::Rank> depths;
    calculus::Rank deepest = 0;
    for (const Node& drawn : model_.diagram.nodes) {
        depths.push_back(drawn.parent ? depths[*drawn.parent] + 1 : 0);
        deepest = std::max(deepest, depths.back());
    }
    std::vector<bool> ends_a_scope(next_place());
    for (Transition& step : result_.net.transitions) {
        const calculus::Rank joins = calculus::first_rank + 1 + (2 * (deepest - depths[step.deeds.front().node]));
        const bool empties_a_scope = step.deed(Act::happen) != nullptr && !step.resets.empty();
        if (step.pace == Pace::inclusive) step.rank = joins;
        if (step.pace == Pace::routing) step.rank = empties_a_scope ? joins + 1 : calculus::first_rank;
        if (step.is_immediate() && empties_a_scope) ends_a_scope[step.takes.front()] = true;
    }
    // Such an end acts last, so a loop of gateways could pile tokens up before it. One does the work of all.
    for (Transition& step : result_.net.transitions)
        for (const PlaceId place : step.gives)
            if (ends_a_scope[place]) step.resets.push_back({place, place + 1});
}

} // namespace chorvet::bpmn::processes
