#include "refine/choreography/logs/log_check.hpp"

#include "refine/choreography/answers.hpp"
#include "refine/choreography/logs/deviations.hpp"

#include <utility>

namespace chorvet::refine {
namespace {

constexpr std::size_t usual_widest = 100'000;

// Parallel branches come in ever new orders, so what was built for earlier cases is dropped now and then.
constexpr std::size_t most_terms_kept = 100'000;

} // namespace

LogCheck::LogCheck(const bpmn::Diagram& diagram, const CheckOptions& options, const LogOptions& log)
    : diagram_(diagram),
      encoding_{.instances = options.instances, .untimed = options.untimed, .no_data = options.no_data}, log_(log),
      widest_(options.limits.states.value_or(usual_widest)), budget_(options.limits),
      choreography_(bpmn::encode(diagram, encoding_)),
      deviations_(std::make_unique<Deviations>(choreography_, sightings_)) {
    budget_.begin("following the cases");
    renew_judge();
}

LogCheck::~LogCheck() = default;

void LogCheck::renew_judge() {
    const calculus::Alphabet& alphabet = choreography_.alphabet;
    std::vector<bool> hidden(alphabet.label_count());
    for (lts::Label label = calculus::first_message; log_.peer && label < hidden.size(); ++label)
        hidden[label] = !alphabet.sees(*log_.peer, label);
    if (judge_) stats_.states += judge_->follower().place_count();
    judge_ = std::make_unique<CaseJudge>(bpmn::encode(diagram_, encoding_), std::move(hidden), sightings_,
                                         std::chrono::microseconds(log_.skew).count(), widest_, budget_);
    built_at_first_ = judge_->follower().size();
}

SightingId LogCheck::add(Sighting sighting) {
    sightings_.push_back(std::move(sighting));
    return static_cast<SightingId>(sightings_.size() - 1);
}

void LogCheck::check(LoggedCase& logged) {
    if (judge_->follower().size() > built_at_first_ + most_terms_kept) renew_judge();
    try {
        const CaseOutcome judgement = judge_->judge(logged);
        const CaseOutcome::Kind kind = judgement.kind;
        if (kind == CaseOutcome::Kind::deviates || (kind == CaseOutcome::Kind::incomplete && log_.require_complete))
            deviations_->add(*judge_, logged, judgement);
        ++(kind == CaseOutcome::Kind::conforms     ? cases_.conforming
           : kind == CaseOutcome::Kind::incomplete ? cases_.incomplete
                                                   : cases_.deviating);
        stats_.transitions += logged.events.size();
    } catch (const calculus::Crowded&) {
        // Two tokens in one folded region may be in different activities, which is sound.
        if (std::exchange(encoding_.structure, bpmn::Structure::flat) == bpmn::Structure::nested) {
            renew_judge();
            check(logged);
            return;
        }
        ++cases_.undecided;
        doubt_ = Reason::unsound;
    } catch (const lts::LimitReached& reached) {
        if (reached.limit() != lts::Limit::states) throw;
        ++cases_.undecided;
        doubt_ = doubt_.value_or(Reason::state_limit);
    }
}

Result LogCheck::result(const std::vector<std::string>& files, const EventCounts& events,
                        std::optional<Reason> stopped) {
    Result result{
        .subject = diagram_.element.id, .subject_name = diagram_.element.name, .property = "conforms", .stats = stats_};
    result.log = {.cases = cases_,
                  .events = events,
                  .is_cut_short = stopped.has_value(),
                  .deviations = deviations_->summaries(files)};
    result.assumptions.tick = choreography_.tick;
    if (has_instances(diagram_)) result.assumptions.instances = encoding_.instances;
    if (result.log->deviations.empty()) {
        result.reason = stopped ? stopped : doubt_;
        result.verdict = result.reason ? Verdict::inconclusive : Verdict::holds;
    } else {
        result.verdict = Verdict::violated;
        result.counterexample = deviations_->counterexample(*result.log);
    }
    result.stats.states += judge_->follower().place_count();
    result.stats.seconds = watch_.seconds();
    return result;
}

} // namespace chorvet::refine
