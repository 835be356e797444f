// Event-based gateways. The token stays at the gateway until the first step of a branch takes it.
#include "bpmn/encode/process/encoder.hpp"
#include "lts/support/walk.hpp"

#include <algorithm>
#include <span>

namespace chorvet::bpmn::processes {

bool Encoder::passes_rivals_on(NodeId id) const {
    return topology_.feeds(id) == GateKind::race ||
           (node(id).kind == NodeKind::exclusive && topology_[id].outgoing.size() == 1);
}

// Those of which the node is a branch.
std::vector<NodeId> Encoder::races_before(NodeId id) const {
    std::vector<NodeId> before = lts::closure_of<NodeId>({id}, [&](NodeId later, const auto& visit) {
        for (const FlowId flow : topology_[later].incoming)
            if (const NodeId source = model_.diagram.flows[flow].source; passes_rivals_on(source)) visit(source);
    });
    std::erase_if(before, [&](NodeId one) { return topology_.feeds(one) != GateKind::race; });
    return before;
}

// Of a branch: whether a token can come to it other than from the gateway just before it.
bool Encoder::has_other_ways_in(NodeId id) const {
    const auto& incoming = topology_[id].incoming;
    return incoming.size() > 1 || topology_.feeds(model_.diagram.flows[incoming.front()].source) != GateKind::race ||
           races_before(id).size() > 1;
}

std::vector<FlowId> Encoder::branches_of(NodeId gateway) const {
    std::vector<FlowId> flows = lts::closure_of(topology_[gateway].outgoing, [&](FlowId flow, const auto& visit) {
        if (const NodeId target = model_.diagram.flows[flow].target; passes_rivals_on(target))
            std::ranges::for_each(topology_[target].outgoing, visit);
    });
    std::erase_if(flows, [&](FlowId flow) { return passes_rivals_on(model_.diagram.flows[flow].target); });
    return flows;
}

// A branch with no first step of its own is a timer of any length.
void Encoder::encode_race(NodeId gateway) {
    const PlaceId shared = waits_at_[gateway].value_or(0);
    for (const FlowId flow : branches_of(gateway)) {
        if (const auto own = waits_at_[model_.diagram.flows[flow].target]) {
            for (const TransitionId id : std::vector(takers_[*own])) {
                Transition step = result_.net.transitions[id];
                step.takes = {shared};
                add(std::move(step));
            }
        } else {
            Transition commit = route(gateway, {shared}, {flow_places_[flow]});
            commit.pace = Pace::waiting;
            add(std::move(commit));
        }
    }
}

// A token at the gateway is also at each of its branches. Where another can come there too, one place counts them
// together, so that the pair is unsafe. The scope's transitions start at `first`.
void Encoder::count_arrivals(NodeId id, TransitionId first) {
    if (!waits_at_[id] || passes_rivals_on(id)) return;
    std::vector<NodeId> holders = races_before(id);
    if (holders.empty() || !has_other_ways_in(id)) return;
    holders.push_back(id);
    const PlaceId count = *arrivals_.insert(add_place(id, false)).first;
    const auto holds_one = [&](PlaceId place) {
        return std::ranges::any_of(holders, [&](NodeId holder) { return waits_at_[holder] == place; });
    };
    for (Transition& step : std::span(result_.net.transitions).subspan(first)) {
        if (holds_one(step.takes.front())) step.takes.push_back(count);
        if (std::ranges::any_of(step.gives, holds_one)) step.gives.push_back(count);
    }
}

} // namespace chorvet::bpmn::processes
