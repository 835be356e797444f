#include "tests/support/random_regions.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/sketch.hpp"

namespace chorvet::test {
namespace {

using bpmn::LoopMarker;
using bpmn::NodeKind;

// Each part passes the turn from one peer to another, and a few messages go astray.
class RegionGenerator {
public:
    explicit RegionGenerator(std::uint32_t seed)
        : dice_(seed), peers_(dice_.between(2, 5)), timed_(dice_.chance(35)), astray_(dice_.pick({0U, 0U, 5U, 15U})),
          repeated_(dice_.pick({0U, 0U, 0U, 25U})), odd_(dice_.pick({0U, 0U, 15U, 30U})) {}

    Shape whole() {
        const unsigned last = any_peer();
        return part(0, last, dice_.between(2, 3));
    }

private:
    unsigned any_peer() { return dice_.below(peers_); }
    unsigned other_than(unsigned peer) { return (peer + dice_.between(1, peers_ - 1)) % peers_; }

    std::string delay() { return timed_ && dice_.chance(90) ? dice_.pick({"1h", "2h", "3h"}) : ""; }

    Shape message(unsigned from, unsigned to) {
        if (dice_.chance(astray_)) (dice_.chance(50) ? from : to) = any_peer();
        if (from == to) to = other_than(from);
        std::string text{static_cast<char>('A' + from), '>', static_cast<char>('A' + to), ':', 'm'};
        if (!dice_.chance(repeated_)) text += std::to_string(++messages_);
        if (timed_ && dice_.chance(25)) text += dice_.pick({"[..1h]", "[1h..2h]", "[1h..]", "[..3h]", "[0..0]"});
        return task(text);
    }

    Shape hand_over(unsigned from, unsigned to) {
        if (from != to && dice_.chance(65)) return message(from, to);
        const unsigned via = other_than(from);
        const Shape first = message(from, via);
        return via == to ? first : seq({first, message(via, to)});
    }

    Shapes branches(unsigned count, unsigned from, unsigned to, unsigned depth) {
        Shapes shapes;
        while (shapes.size() < count) {
            const unsigned first = dice_.chance(astray_) ? any_peer() : from;
            shapes.push_back(part(first, to, dice_.chance(50) ? 0 : depth));
        }
        return shapes;
    }

    // Steps that are silent, optional or endless, or that leave the turn with their sender.
    Shape odd_step(unsigned from, unsigned to) {
        const Shape plain = hand_over(from, to);
        switch (dice_.below(8)) {
        case 0: return seq({timer(delay()), plain});
        case 1: return seq({plain, timer(delay())});
        case 2: return timer(delay());
        case 3: return one_of({plain, skip()});
        case 4: return marked(dice_.pick({LoopMarker::standard, LoopMarker::parallel_instances}), sub({plain}));
        case 5: return one_of({plain, hand_over(from, to)});
        case 6: return race({plain, hand_over(dice_.chance(50) ? from : to, to)});
        default: return seq({message(from, other_than(from)), plain});
        }
    }

    // What is no operator: boundary events, terminate ends, crossed forks and wrong joins, in scopes and in the open.
    Shape odd_part(unsigned from, unsigned to, unsigned depth) {
        const Shape first = part(from, to, depth);
        const Shape other = hand_over(from, to);
        switch (dice_.below(10)) {
        case 0: return sub({first});
        case 1: return boundary(sub({first}), delay(), other);
        case 2: {
            const std::string after = delay();
            return seq({boundary(message(from, other_than(from)), after, other), first});
        }
        case 3: return sub({reminder(sub({first}), delay(), other)});
        case 4: return sub({all_of({first, seq({other, terminate()})})});
        case 5: return one_of({first, seq({other, dice_.chance(50) ? terminate() : end()})});
        case 6: return race({first, dice_.chance(50) ? other : part(from, to, depth)});
        case 7: return block(NodeKind::event_based, {first, skip()}, NodeKind::exclusive);
        case 8: {
            const Shape region = block(NodeKind::parallel, branches(2, from, from, 0), NodeKind::parallel);
            const bool deadlocks = dice_.chance(50);
            const Shape wrong = block(deadlocks ? NodeKind::exclusive : NodeKind::parallel, {first, other},
                                      deadlocks ? NodeKind::parallel : NodeKind::exclusive);
            return seq({region, sub({wrong})});
        }
        default: break;
        }
        const std::string id = "cross" + std::to_string(++crossings_);
        const auto gate = [&](const char* name) { return named(id + name, node(NodeKind::parallel)); };
        return seq({gate("fork"), hand_over(from, from), gate("middle"), first, go_to(id + "last"),
                    test::from(id + "middle"), go_to(id + "meet"), test::from(id + "fork"), hand_over(from, from),
                    gate("meet"), other, gate("last")});
    }

    Shape part(unsigned from, unsigned to, unsigned depth) {
        if (depth == 0 || messages_ > 7) return dice_.chance(odd_) ? odd_step(from, to) : hand_over(from, to);
        if (dice_.chance(odd_)) return odd_part(from, to, depth - 1);
        switch (dice_.below(14)) {
        case 0:
        case 1:
        case 2:
        case 3: {
            const unsigned via = any_peer();
            const Shape first = part(from, via, dice_.chance(40) ? 0 : depth - 1);
            return seq({first, part(via, to, depth - 1)});
        }
        case 4: return block(NodeKind::exclusive, branches(2, from, to, depth - 1), NodeKind::exclusive);
        case 5: return block(NodeKind::inclusive, branches(2, from, to, depth - 1), NodeKind::inclusive);
        case 6: {
            const Shape body = part(from, from, depth - 1);
            return seq({loop(body), hand_over(from, to)});
        }
        case 7: {
            const Shape first = part(from, to, depth - 1);
            const Shape rival = seq({timer(delay()), hand_over(from, to)});
            return dice_.chance(70) ? race({first, rival}) : one_of({first, skip()});
        }
        default: break;
        }
        const unsigned starter = dice_.chance(60) ? from : any_peer();
        const unsigned collector = dice_.chance(50) ? to : any_peer();
        const Shape opening = starter == from ? skip() : message(from, starter);
        const unsigned width = dice_.between(2, 3);
        const Shape region =
            block(NodeKind::parallel, branches(width, starter, collector, depth - 1), NodeKind::parallel);
        return seq({opening, region, collector == to ? skip() : message(collector, to)});
    }

    Dice dice_;
    unsigned peers_;
    bool timed_;
    unsigned astray_;   // The percentage of messages with a wrong end.
    unsigned repeated_; // The percentage of messages that are all called "m".
    unsigned odd_;      // The percentage of parts that are no plain block or message.
    unsigned messages_ = 0;
    unsigned crossings_ = 0;
};

} // namespace

bpmn::Diagram random_regions(std::uint32_t seed) { return draw({RegionGenerator(seed).whole()}); }

} // namespace chorvet::test
