// A compliance rule graph, and the choice of the engine that checks it.
#pragma once

#include "calculus/rule_graphs/rule_graph.hpp"
#include "refine/compliance/rules/rule.hpp"

namespace chorvet::refine::compliance {

class GraphRule final : public Rule {
public:
    explicit GraphRule(const calculus::RuleText& text);

    const calculus::RuleGraph& graph() const { return graph_; }

    // It ends in "where applicable", and so may name what no model has.
    bool may_not_apply() const { return may_not_apply_; }

    std::vector<calculus::Formula> prepare(const logic::Subject& subject,
                                           const logic::VerifyOptions& options) const override;
    Result conclude(const logic::Subject& subject, const logic::VerifyOptions& options, std::span<Result> answers,
                    std::vector<Diagnostic>& warnings) const override;

private:
    calculus::RuleGraph graph_;
    bool may_not_apply_ = false;
};

} // namespace chorvet::refine::compliance
