// Spellings that, if they were passed over, would let a false rule hold.
#include "bpmn/draw/read/pictures.hpp"
#include "bpmn/read/documentation.hpp"
#include "bpmn/read/process/processes.hpp"

#include <catch2/catch.hpp>

namespace chorvet::bpmn {
namespace {

std::string definitions_with(const std::string& content) {
    return R"(<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
                           xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">)" +
           content + "</definitions>";
}

TEST_CASE("a general element with a type is the element of that type", "[processes]") {
    const std::string text = definitions_with(R"(
        <rootElement xsi:type="tProcess" id="p">
          <task id="a"><loopCharacteristics xsi:type="tStandardLoopCharacteristics"/></task>
          <event xsi:type="tEndEvent" id="e"><eventDefinition xsi:type="tTerminateEventDefinition"/></event>
          <flowElement xsi:type="tSequenceFlow" id="f" sourceRef="a" targetRef="e"/>
        </rootElement>)");
    const Diagram diagram = read_collaboration(text).collaboration.value().diagram;
    CHECK(diagram.nodes.at(1).loop == LoopMarker::standard);
    CHECK(diagram.nodes.at(2).kind == NodeKind::terminate);
    CHECK(diagram.flows.size() == 1);

    const draw::Picture picture = draw::read_pictures(text).at(0);
    CHECK(picture.shapes.at(0).markers == std::vector{draw::Marker::loop});
    CHECK(picture.shapes.at(1).icon == draw::Icon::terminate);
}

TEST_CASE("a pool is multi-instance unless its maximum is one", "[processes]") {
    const auto warnings = [](const std::string& multiplicity) {
        return read_collaboration(definitions_with("<collaboration><participant processRef='p'>" + multiplicity +
                                                   "</participant></collaboration>"
                                                   "<process id='p'><task id='a'/></process>"))
            .diagnostics;
    };
    CHECK(warnings("<participantMultiplicity/>").at(0).rule == "multi-instance-participant");
    CHECK(warnings("<participantMultiplicity maximum='1'/>").empty());
}

TEST_CASE("a keyword line is found however it is typed", "[documentation]") {
    const std::string text = "Sets: a\r SETS\u00a0:b: int \r\nsets\uff1ac: int\nIt sets: d\nsets e\nset:";
    CHECK(keyword_lines(text, {"sets"}) == std::vector<std::string>{"a", "b: int", "c: int"});
    CHECK(keyword_lines(text, {"set", "it sets"}) == std::vector<std::string>{"d", ""});
}

} // namespace
} // namespace chorvet::bpmn
