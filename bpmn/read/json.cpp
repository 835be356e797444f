#include "bpmn/read/json.hpp"

#include "bpmn/read/xml/encoding.hpp"
#include "lts/support/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace chorvet::bpmn {
namespace {

// Finds a text's faults before there is a tree. The library's own hook for this takes quadratic time on a list.
class JsonCheck : public nlohmann::json::json_sax_t {
public:
    JsonCheck(std::string_view text, int first_line) : text_(text), first_line_(first_line) {}

    bool null() override { return count(); }
    bool boolean(bool /*value*/) override { return count(); }
    bool number_integer(number_integer_t /*value*/) override { return count(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return count(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count(); }
    bool string(string_t& /*value*/) override { return count(); }
    bool binary(binary_t& /*value*/) override { return count(); }
    bool key(string_t& /*name*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(); }
    bool start_array(std::size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        std::string problem = json_problem(error);
        problem = problem.substr(0, problem.find("; last read"));
        if (problem.starts_with("parse error")) problem.erase(0, problem.find(": ") + 2);
        throw InputError("bad-json", "this is not valid JSON: " + problem,
                         first_line_ - 1 + xml::LineCounter(text_).line_at(std::min(text_.size(), bytes_read - 1)));
    }

private:
    static constexpr int deepest = 256;         // Copying and printing a tree recurse.
    static constexpr int most_values = 100'000; // Freeing a tree takes memory, at a time when none may be left.

    bool count() {
        if (++values_ > most_values)
            throw InputError("too-large", fmt::format("this JSON may have at most {} values", most_values),
                             first_line_);
        return true;
    }

    bool enter() {
        if (++depth_ > deepest)
            throw InputError("too-deep", fmt::format("this JSON may nest at most {} deep", deepest), first_line_);
        return count();
    }

    bool leave() {
        --depth_;
        return true;
    }

    std::string_view text_;
    int first_line_;
    int values_ = 0;
    int depth_ = 0;
};

} // namespace

std::string json_problem(const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    return std::string(message.substr(message.find(']') + 2));
}

nlohmann::json parse_json(std::string_view text, int first_line) {
    JsonCheck check(text, first_line);
    nlohmann::json::sax_parse(text, &check);
    return nlohmann::json::parse(text);
}

} // namespace chorvet::bpmn
