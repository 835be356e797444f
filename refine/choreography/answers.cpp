#include "refine/choreography/answers.hpp"

#include <algorithm>
#include <utility>

namespace chorvet::refine {

bool has_instances(const bpmn::Diagram& diagram) {
    return std::ranges::any_of(diagram.nodes, [](const bpmn::Node& node) {
        return node.loop == bpmn::LoopMarker::sequential_instances || node.loop == bpmn::LoopMarker::parallel_instances;
    });
}

Answers::Answers(const bpmn::Diagram& diagram, std::string property, std::optional<Duration> tick,
                 const CheckOptions& options, const lts::Budget& budget)
    : options_(options), budget_(budget), blank_{.subject = diagram.element.id,
                                                 .subject_name = diagram.element.name,
                                                 .property = std::move(property),
                                                 .assumptions = {.model = options.model, .tick = tick}} {
    if (has_instances(diagram)) blank_.assumptions.instances = options.instances;
}

void Answers::ask_each_network(const std::function<void(Network, Result&)>& answer) {
    for (const Comm comm : options_.networks) {
        Result result = blank_;
        result.assumptions.comm = comm;
        try {
            answer({comm, options_.bound}, result);
            if (result.assumptions.bound && options_.require_unbounded) {
                result.reason = Reason::bound;
                result.assumptions.bound.reset();
            } else {
                result.verdict = result.counterexample ? Verdict::violated : Verdict::holds;
            }
        } catch (const lts::LimitReached& reached) {
            result.reason = reason_for(reached.limit());
            result.stats.states = std::max(result.stats.states, budget_.states_reached());
        }
        add(std::move(result));
    }
}

void Answers::report_unsound(Counterexample example) {
    Result result = blank_;
    result.property = "sound";
    result.assumptions.model.reset();
    result.verdict = Verdict::violated;
    result.counterexample = std::move(example);
    result.stats.states = budget_.states_reached();
    add(std::move(result));
    leave_open(Reason::unsound);
}

void Answers::leave_open(Reason reason) {
    for (const Comm comm : options_.networks) {
        Result result = blank_;
        result.assumptions.comm = comm;
        result.reason = reason;
        result.stats.states = budget_.states_reached();
        add(std::move(result));
    }
}

// Each result is charged the time since the one before it.
void Answers::add(Result result) {
    const auto now = std::chrono::steady_clock::now();
    result.stats.seconds = std::chrono::duration<double>(now - std::exchange(last_result_, now)).count();
    findings_.results.push_back(std::move(result));
}

} // namespace chorvet::refine
