// Keeps users' text as text in XML, HTML and Markdown.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slicecheck {

// For an element's content or a quoted attribute, in XML or HTML.
std::string escaped(std::string_view text);

// Markdown has no escape that stops every kind of automatic link, so users' text is always code.
std::string code_span(std::string_view text);
std::string code_cell(std::string_view text);  // in a table
std::string code_block(std::string_view lines);

// The link as it may stand in an attribute or in Markdown's brackets, if it is an http or https one.
std::optional<std::string> web_link(std::string_view link);

}  // namespace slicecheck
