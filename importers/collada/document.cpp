#include "importers/collada/document.h"

#include <fmt/core.h>

#include <algorithm>

#include "importers/io/number.h"
#include "importers/text/encoding.h"

namespace animkiln::importers::collada {
namespace {

constexpr std::size_t base_budget = std::size_t{1} << 24;

std::string key_of(std::string_view name, std::string_view id) {
  return fmt::format("{} {}", name, id);
}

/// Visits every descendant, without recursion.
template <class Visit>
void walk(pugi::xml_node top, const Visit& visit) {
  top.find_node([&](pugi::xml_node node) {
    visit(node);
    return false;
  });
}

}  // namespace

Document::Document(const ReadContext& context)
    : context_(context),
      source_(decode_file(std::string(context.bytes))),
      budget_(base_budget + source_.size()) {
  // Assimp 5.2 cannot read a number after white space.
  const pugi::xml_parse_result parsed =
      xml_.load_buffer(source_.data(), source_.size(),
                       pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (!parsed || !root()) {
    refuse("damaged-file", place_at(parsed.offset),
           fmt::format("this is not valid Collada XML: {}",
                       parsed ? "its root is not <COLLADA>" : parsed.description()),
           "Copy or export it again.");
  }
  walk(root(), [&](pugi::xml_node element) {
    if (const pugi::xml_attribute id = element.attribute("id")) {
      for (const pugi::xml_node scope : {element.parent(), pugi::xml_node()})
        by_id_.emplace(std::pair(key_of(element.name(), id.value()), scope), element);
    }
  });
}

std::vector<pugi::xml_node> Document::all(std::string_view name) const {
  std::vector<pugi::xml_node> found;
  walk(root(), [&](pugi::xml_node element) {
    if (element.name() == name) found.push_back(element);
  });
  return found;
}

pugi::xml_node Document::find(std::string_view name, std::string_view url,
                              pugi::xml_node scope) const {
  const std::string key = key_of(name, url.substr(url.starts_with('#') ? 1 : 0));
  auto found = by_id_.find({key, scope});
  if (found == by_id_.end()) found = by_id_.find({key, pugi::xml_node()});
  return found == by_id_.end() ? pugi::xml_node() : found->second;
}

std::vector<double> Document::numbers(pugi::xml_node element) const {
  std::vector<double> numbers;
  for (const std::string_view word : words_of(element)) {
    const std::optional<double> number = parse_number(word);
    if (!number) {
      fail("damaged-file", element,
           fmt::format("<{}> holds \"{}\", which is not a number", element.name(),
                       decode_name(word.substr(0, 40))));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

void Document::spend(std::size_t keys) {
  if (keys > budget_) {
    refuse("too-large", {context_.file},
           fmt::format("its clips use more than {} keys, plus one for each byte of the file",
                       base_budget),
           "Export fewer clips to one file.");
  }
  budget_ -= keys;
}

void Document::fail(std::string_view code, pugi::xml_node element, std::string message) const {
  refuse(code, place_at(element.offset_debug()), std::move(message),
         "Fix that element, or export the model again.");
}

Place Document::place_at(std::ptrdiff_t offset) const {
  const auto before = std::string_view(source_).substr(0, std::max<std::ptrdiff_t>(offset, 0));
  return {context_.file, static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1,
          static_cast<int>(before.size() - before.rfind('\n'))};
}

std::vector<std::string_view> words_of(pugi::xml_node element) {
  constexpr std::string_view spaces = " \t\r\n";
  std::vector<std::string_view> words;
  for (const pugi::xml_node piece : element.children()) {  // A comment splits the content.
    const std::string_view content = piece.value();
    for (std::size_t at = 0; (at = content.find_first_not_of(spaces, at)) != content.npos;)
      at += words.emplace_back(content.substr(at, content.find_first_of(spaces, at) - at)).size();
  }
  return words;
}

}  // namespace animkiln::importers::collada
