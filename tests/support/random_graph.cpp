#include "tests/support/random_graph.hpp"

#include "tests/support/dice.hpp"

#include <fmt/core.h>

#include <utility>

namespace chorvet::test {
namespace {

// Each block is a piece of sketch that starts with its first node and ends with its last.
// NOLINTBEGIN(misc-no-recursion): the depth counts down.
class GraphMaker {
public:
    explicit GraphMaker(std::uint32_t seed) : dice_(seed) {}

    std::string make() { return fmt::format("process:p {{ {} }}", scope(dice_.between(2, 3))); }

private:
    struct Scope {
        std::vector<std::string> targets; // Where a flow from elsewhere may arrive.
        std::vector<std::string> sources; // Gateways that are yet to get such a flow.
    };

    std::string fresh(char letter) { return fmt::format("{}{}", letter, ++count_); }
    std::string target(char letter) { return scope_.targets.emplace_back(fresh(letter)); }

    std::string ending(unsigned terminates) {
        const std::string id = target('e');
        return fmt::format("end:{}{}", id, dice_.chance(terminates) ? ",terminate" : "");
    }

    std::string scope(unsigned depth) {
        const Scope outer = std::exchange(scope_, {});
        const std::string start = fresh('s');
        const std::string body = block(depth);
        std::string text = fmt::format("start:{} > {} > {}", start, body, ending(25));
        if (dice_.chance(5)) {
            const std::string other = fresh('s');
            text += fmt::format(" ; start:{} > {}", other, dice_.pick(scope_.targets));
        }
        for (const std::string& source : scope_.sources)
            text += fmt::format(" ; {} > {}", source, dice_.pick(scope_.targets));
        scope_ = outer;
        return text;
    }

    std::string marker() { return dice_.chance(88) ? "" : dice_.pick({",loop", ",parallel", ",sequential"}); }

    std::string step() {
        if (dice_.chance(15)) return "throw:" + target('n');
        if (dice_.chance(8)) return "catch:" + target('c') + ",timer";
        const std::string id = target('t');
        return "task:" + id + marker();
    }

    std::string activity(const std::string& id, unsigned depth) {
        const std::string repeats = marker();
        return dice_.chance(35) ? "task:" + id + repeats : fmt::format("sub:{}{} {{ {} }}", id, repeats, scope(depth));
    }

    std::string with_boundary_event(unsigned depth) {
        const std::string host = target('a');
        const std::string watched = activity(host, depth);
        const bool interrupts = dice_.chance(60);
        const std::string event =
            fmt::format("boundary:{},timer,on={}{}", fresh('b'), host, interrupts ? "" : ",beside");
        const std::string handler = block(dice_.below(depth + 1));
        if (dice_.chance(interrupts ? 30 : 90))
            return fmt::format("{} ; {} > {} > {} ; {}", watched, event, handler, ending(40), host);
        const std::string join = target('g');
        const char* const kind = interrupts && dice_.chance(70) ? "xor" : "or";
        return fmt::format("{0} > {4}:{3} ; {1} > {2} > {3}", watched, event, handler, join, kind);
    }

    // Half the branches of an event-based gateway start with what they wait for, as BPMN asks of a process.
    std::string branch_of(const std::string& kind, unsigned depth) {
        if (kind != "race" || dice_.chance(50)) return block(depth);
        const std::string first = dice_.chance(75) ? "task:" + target('t') : "catch:" + target('c') + ",timer";
        return depth == 0 ? first : first + " > " + block(depth - 1);
    }

    std::string branches(unsigned depth) {
        const std::string kind = dice_.pick({"xor", "and", "and", "or", "or", "race", "race"});
        const std::string split = target('g');
        const std::string join = target('g');
        const std::string fitting = kind == "race" ? "xor" : kind;
        const std::string closing = dice_.chance(85) ? fitting : dice_.pick({"xor", "and", "or", "or"});
        std::string text = fmt::format("{}:{}", kind, split);
        for (unsigned more = dice_.chance(20) ? 2 : 1; more > 0; --more) {
            const std::string branch = branch_of(kind, dice_.below(depth + 1));
            text += fmt::format(" > {} > {} ; {}", branch, dice_.chance(30) ? ending(70) : join, split);
        }
        if (dice_.chance(15))
            text += fmt::format(" > {} ; {}", dice_.chance(kind == "race" ? 60 : 30) ? ending(50) : join, split);
        return fmt::format("{} > {} > {}:{}", text, branch_of(kind, depth), closing, join);
    }

    std::string block(unsigned depth) {
        if (depth-- == 0) return step();
        switch (dice_.below(12)) {
        case 0:
        case 1: {
            const std::string first = block(depth);
            return first + " > " + block(depth);
        }
        case 2: {
            const std::string head = target('g');
            const std::string body = block(depth);
            const char* const kind = dice_.chance(80) ? "xor" : "or";
            return fmt::format("{0}:{1} > {2} > xor:{3} > {1} ; {3}", kind, head, body, target('g'));
        }
        case 3: return activity(target('a'), depth);
        case 4:
        case 5: return with_boundary_event(depth);
        case 6: {
            const std::string split = scope_.sources.emplace_back(fresh('g'));
            const char* const kind = dice_.pick({"xor", "xor", "and", "or"});
            return fmt::format("{}:{} > {}", kind, split, block(depth));
        }
        default: return branches(depth);
        }
    }

    Dice dice_;
    Scope scope_;
    unsigned count_ = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace

std::string random_graph(std::uint32_t seed) { return GraphMaker(seed).make(); }

// The process itself is node 0, and goes.
bpmn::Diagram as_choreography(const bpmn::Collaboration& model) {
    bpmn::Diagram diagram{.element = {.id = "c"},
                          .peers = {{.id = "A", .name = "A"}, {.id = "B", .name = "B"}},
                          .flows = model.diagram.flows};
    for (bpmn::NodeId id = 1; id < model.diagram.nodes.size(); ++id) {
        bpmn::Node& node = diagram.nodes.emplace_back(model.diagram.nodes[id]);
        node.parent = node.parent > 0U ? std::optional(node.parent.value_or(1) - 1) : std::nullopt;
        if (node.kind == bpmn::NodeKind::boundary) --node.attached_to;
        if (node.kind != bpmn::NodeKind::silent_step || model.facts[id].role != bpmn::Role::activity) continue;
        node.kind = bpmn::NodeKind::task;
        node.messages = {{.from = 0, .to = 1, .name = node.element.name}};
    }
    for (bpmn::Flow& flow : diagram.flows) {
        --flow.source;
        --flow.target;
    }
    return diagram;
}

} // namespace chorvet::test
