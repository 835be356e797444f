// Walks over a graph that is given by a function, so that no caller has to build one. `step(node, visit)` calls `visit`
// with each successor of the node.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstddef>
#include <vector>

namespace chorvet::lts {

// For each of `count` numbered nodes, whether it is a start or has a path from one.
template <class Node, class Step>
std::vector<bool> reached_from(std::size_t count, const std::vector<Node>& starts, const Step& step) {
    std::vector<bool> reached(count);
    std::vector<Node> open;
    const auto visit = [&](Node node) {
        if (reached[node]) return;
        reached[node] = true;
        open.push_back(node);
    };
    for (const Node node : starts) visit(node);
    while (!open.empty()) {
        const Node node = open.back();
        open.pop_back();
        step(node, visit);
    }
    return reached;
}

// The starts and all that they lead to, each once and the nearest first. It costs nothing for nodes that it never
// meets.
template <class Node, class Step>
std::vector<Node> closure_of(const std::vector<Node>& starts, const Step& step) {
    boost::unordered_flat_set<Node> seen;
    std::vector<Node> found;
    const auto visit = [&](const Node& node) {
        if (seen.insert(node).second) found.push_back(node);
    };
    for (const Node& node : starts) visit(node);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows, so the node is also copied.
    for (std::size_t at = 0; at < found.size(); ++at) step(Node(found[at]), visit);
    return found;
}

} // namespace chorvet::lts
