// An inclusive join becomes a transition for each set of full inputs, and a signal one for each set of listeners.
#include "bpmn/encode/work/encode.hpp"
#include "lts/support/diagnostic.hpp"
#include "lts/support/sorted.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace chorvet::bpmn {
namespace {

namespace tokens = calculus::tokens;
namespace work = calculus::work;

constexpr std::size_t most_alternatives_in_bits = 12;

class PlainEncoder {
public:
    explicit PlainEncoder(const tokens::TokenNet& net) : source_(net), variants_(net.transitions.size()) {}

    work::WorkNet run() && {
        if (source_.places.size() > work::most_work_places / 2)
            throw InputError("too-large", fmt::format("the model has more than {} places, which is too many for the "
                                                      "property library and the SMT engine",
                                                      work::most_work_places / 2));
        for (const tokens::Place& place : source_.places)
            net_.places.push_back({static_cast<work::PlaceKind>(place.kind), place.node, place.shows});
        net_.places.resize(source_.places.size() + source_.channels.size(), {.kind = work::PlaceKind::mail});
        net_.initial = source_.initial;
        for (tokens::TransitionId id = 0; id < variants_.size(); ++id) add_variants(id);
        for (tokens::TransitionId id = 0; id < variants_.size(); ++id) {
            work::Transitions yields;
            for (const tokens::TransitionId superior : superiors_of(source_, source_.transitions[id]))
                std::ranges::copy(variants_[superior], std::back_inserter(yields));
            for (const work::TransitionId variant : variants_[id]) net_.transitions[variant].yields = yields;
        }
        return std::move(net_);
    }

private:
    work::Transition flattened(tokens::TransitionId id) const {
        const tokens::Transition& old = source_.transitions[id];
        work::Transition step{.takes = old.takes,
                              .gives = old.gives,
                              .rank = old.rank,
                              .window = {},
                              .node = old.deeds.front().node,
                              .source = id};
        for (const tokens::PlaceRange range : old.resets)
            for (work::PlaceId place = range.begin; place < range.end; ++place) step.resets.push_back(place);
        for (const tokens::PlaceRange range : old.empties)
            for (work::PlaceId place = range.begin; place < range.end; ++place)
                if (source_.places[place].kind == tokens::PlaceKind::token) step.empties.push_back(place);
        for (const tokens::Deed& deed : old.deeds) {
            const bool sends = deed.act == tokens::Act::send;
            if ((sends || deed.act == tokens::Act::receive) && source_.channels[deed.channel].is_queued)
                (sends ? step.gives : step.takes)
                    .push_back(static_cast<work::PlaceId>(source_.places.size() + deed.channel));
        }
        return step;
    }

    void add(work::Transition step) {
        lts::sort_unique(step.resets);
        lts::sort_unique(step.empties);
        variants_[step.source].push_back(static_cast<work::TransitionId>(net_.transitions.size()));
        net_.transitions.push_back(std::move(step));
    }

    static std::uint64_t sets_of(std::size_t members, std::string_view what) {
        if (members > most_alternatives_in_bits)
            throw InputError("too-large", fmt::format("the property library and the SMT engine take at most {} {}",
                                                      most_alternatives_in_bits, what));
        return std::uint64_t{1} << members;
    }

    void add_variants(tokens::TransitionId id) {
        const tokens::Transition& old = source_.transitions[id];
        if (old.pace == tokens::Pace::passive) return;
        if (old.pace == tokens::Pace::inclusive) {
            const std::uint64_t sets = sets_of(old.takes.size(), "inputs of an inclusive join");
            for (std::uint64_t full = 1; full < sets; ++full) add(joining(id, full));
            return;
        }
        const auto listeners = listeners_of(source_, old);
        const std::uint64_t sets = sets_of(listeners.size(), "listeners of a signal");
        for (std::uint64_t woken = 0; woken < sets; ++woken)
            if (auto step = waking(id, listeners, woken)) add(std::move(*step));
    }

    work::Transition joining(tokens::TransitionId id, std::uint64_t full) const {
        const tokens::Transition& join = source_.transitions[id];
        work::Transition step = flattened(id);
        step.takes.clear();
        for (std::size_t input = 0; input < join.takes.size(); ++input)
            ((full >> input & 1U) != 0 ? step.takes : step.empties).push_back(join.takes[input]);
        for (const tokens::Awaited& awaited : join.awaits)
            if ((awaited.inputs & full) == 0) step.empties.push_back(awaited.place);
        return step;
    }

    // Nothing if one of the listeners would have lost its token to an earlier one.
    std::optional<work::Transition> waking(tokens::TransitionId id, const std::vector<tokens::TransitionId>& listeners,
                                           std::uint64_t woken) const {
        work::Transition step = flattened(id);
        for (std::size_t at = 0; at < listeners.size(); ++at) {
            const work::Transition listener = flattened(listeners[at]);
            const auto has = [](const work::Places& places, work::PlaceId place) {
                return std::ranges::count(places, place) > 0;
            };
            const bool is_too_late = std::ranges::any_of(listener.takes, [&](work::PlaceId place) {
                return (has(step.takes, place) || has(step.resets, place)) && !has(step.gives, place);
            });
            if ((woken >> at & 1U) == 0) {
                if (!is_too_late) step.empties.push_back(listener.takes.front());
                continue;
            }
            if (is_too_late) return std::nullopt;
            for (const work::PlaceId place : listener.takes)
                if (std::erase(step.gives, place) == 0) step.takes.push_back(place);
            std::erase_if(step.gives, [&](work::PlaceId place) { return has(listener.resets, place); });
            std::ranges::copy(listener.resets, std::back_inserter(step.resets));
            std::ranges::copy(listener.gives, std::back_inserter(step.gives));
        }
        lts::sort_unique(step.gives);
        return step;
    }

    const tokens::TokenNet& source_;
    work::WorkNet net_;
    std::vector<work::Transitions> variants_; // By transition of the source.
};

} // namespace

calculus::work::WorkNet plain_work_net(const calculus::tokens::TokenNet& net) { return PlainEncoder(net).run(); }

} // namespace chorvet::bpmn
