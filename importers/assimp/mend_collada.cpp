#include "importers/assimp/mend_collada.h"

namespace animkiln::importers {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view tag_at(std::string_view text, std::size_t at) {
  return text.substr(at, text.find('>', at) - at + 1);
}

/// What Assimp is to see in place of a tag.
std::string mend_tag(std::string_view tag, std::string_view previous) {
  std::string mended(tag);
  if (tag.starts_with("<skin ")) {
    // A missing bind shape is taken as all zeros. A file's own comes later, and wins.
    mended += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
  } else if (tag.starts_with("<channel") && tag.ends_with("/>")) {
    // A morph curve is written into its node's transform.
    const std::string_view target = xml_attribute(tag, "target");
    if (target.find('/') == none || target.find("morph-weights") != none) mended.clear();
  } else if (previous.starts_with("<animation_clip ") && tag.starts_with("<instance_animation") &&
             tag.ends_with("/>")) {
    mended += tag;  // clips of one channel each are merged into one
  }
  return mended;
}

/// Also drops the white space after each tag, where Assimp 5.2 cannot read a number.
std::string mend_tags(std::string_view text) {
  std::string mended;
  std::string_view previous;
  for (std::size_t at = text.find('<'); at != none && text.find('>', at) != none;) {
    const std::string_view tag = tag_at(text, at);
    mended += mend_tag(tag, previous);
    previous = tag;
    const std::size_t content = text.find_first_not_of(" \t\r\n", at + tag.size());
    at = text.find('<', content);
    if (content != none) mended += text.substr(content, at - content);
  }
  return mended;
}

/// No Assimp reads a morph controller, so whatever names one gets its base mesh instead.
void drop_morphs(std::string& text) {
  constexpr std::string_view closing = "</controller>";
  for (std::size_t at = text.find("<morph "); at != none; at = text.find("<morph ")) {
    const std::size_t start = text.rfind("<controller ", at), end = text.find(closing, at);
    if (start == none || end == none) return;
    const std::string reference = '#' + std::string(xml_attribute(tag_at(text, start), "id"));
    const std::string base(xml_attribute(tag_at(text, at), "source"));
    text.erase(start, end + closing.size() - start);
    for (at = text.find(reference); at != none; at = text.find(reference, at + 1)) {
      const char next = text[at + reference.size()];
      if (next == '"' || next == '\'') text.replace(at, reference.size(), base);
    }
  }
}

}  // namespace

std::string_view xml_attribute(std::string_view tag, std::string_view name) {
  for (std::size_t at = tag.find(name, 1); at != none; at = tag.find(name, at + 1)) {
    const std::string_view rest = tag.substr(at + name.size());
    if (tag[at - 1] > ' ' || rest.size() < 2 || rest[0] != '=') continue;
    return rest.substr(2, rest.find(rest[1], 2) - 2);
  }
  return {};
}

std::string mend_collada(std::string_view text) {
  std::string mended = mend_tags(text);
  drop_morphs(mended);
  return mended;
}

}  // namespace animkiln::importers
