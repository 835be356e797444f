// An event whose running interval a clock has replaced. It keeps only enough of an interval to tell the firing rules
// whether it is open, and is given a last tick when its clock says so.
#pragma once

#include "calculus/terms/firing.hpp"
#include "calculus/terms/walk.hpp"

#include <optional>

namespace chorvet::calculus {

// A bit of the event's origin. The others then number its clock.
inline constexpr Origin has_clock = 0x8000'0000U;

inline constexpr Interval not_yet_open{.opens = 2};
inline constexpr Interval open_now{};
inline constexpr Interval last_tick{.closes = 0};

constexpr bool is_clocked(Origin origin) { return (origin & has_clock) != 0; }
constexpr std::uint32_t clock_number(Origin origin) { return origin & ~has_clock; }

inline Event with_clock(const Event& event, std::uint32_t number) {
    return {event.label, number | has_clock, event.interval.opens > 0 ? not_yet_open : open_now};
}

// A term at rest after a tick that opens no interval. Nothing if it cannot let time pass.
inline std::optional<TermId> tock_without_opening(Firing& firing, TermId term) {
    const Tock later = firing.tock(term);
    if (later.kind != Tock::Kind::passes) return std::nullopt;
    return map_due_events(firing.terms(), later.target, [](Event event) {
        if (event.interval.opens > 0) event.interval = not_yet_open;
        return event;
    });
}

} // namespace chorvet::calculus
