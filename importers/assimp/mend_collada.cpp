#include "importers/assimp/mend_collada.h"

#include <charconv>

namespace animkiln::importers {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view tag_at(std::string_view text, std::size_t at) {
  return text.substr(at, text.find('>', at) - at + 1);
}

bool opens(std::string_view tag, std::string_view name) {
  return tag.substr(1).starts_with(name) && tag.find_first_of(" \t\r\n/>", 1) == name.size() + 1;
}

/// Calls `visit` with each tag and the text after it, less its leading white space.
template <class Visit>
void each_tag(std::string_view text, const Visit& visit) {
  for (std::size_t at = text.find('<'); at != none && text.find('>', at) != none;) {
    const std::string_view tag = tag_at(text, at);
    const std::size_t content = text.find_first_not_of(" \t\r\n", at + tag.size());
    at = text.find('<', content);
    visit(tag, content == none ? std::string_view() : text.substr(content, at - content));
  }
}

/// What Assimp is to see in place of a tag.
std::string mend_tag(std::string_view tag) {
  std::string mended(tag);
  if (opens(tag, "skin")) {
    // A missing bind shape is taken as all zeros. A file's own comes later, and wins.
    mended += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
  } else if (opens(tag, "channel")) {
    // A morph curve would be written into its node's transform. A longer path is passed over.
    const std::string_view target = xml_attribute(tag, "target");
    if (!target.empty() && (target.find('/') == none || target.find("morph-weights") != none)) {
      mended.insert(target.data() - tag.data(), "-/-/");
    }
  }
  return mended;
}

double seconds(std::string_view text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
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
  std::string mended;  // Assimp 5.2 cannot read a number after white space
  each_tag(text, [&](std::string_view tag, std::string_view content) {
    mended.append(mend_tag(tag)).append(content);
  });
  drop_morphs(mended);
  return mended;
}

std::vector<ColladaClip> collada_clips(std::string_view text) {
  std::vector<ColladaClip> clips;
  each_tag(text, [&](std::string_view tag, std::string_view) {
    if (opens(tag, "animation_clip")) {
      const std::string_view name = xml_attribute(tag, "name");
      clips.push_back({name.empty() ? xml_attribute(tag, "id") : name,
                       seconds(xml_attribute(tag, "start")), seconds(xml_attribute(tag, "end"))});
    } else if (opens(tag, "instance_animation") && !clips.empty()) {
      const std::string_view url = xml_attribute(tag, "url");
      clips.back().animations.insert(url.substr(url.find('#') + 1));
    }
  });
  return clips;
}

std::string with_animations(std::string_view text, const std::set<std::string_view>& ids) {
  std::string kept;
  std::vector<bool> wanted;  // for each animation that is open
  each_tag(text, [&](std::string_view tag, std::string_view content) {
    if (opens(tag, "animation") && !tag.ends_with("/>")) {
      wanted.push_back((!wanted.empty() && wanted.back()) ||
                       ids.contains(xml_attribute(tag, "id")));
    } else if (tag == "</animation>" && !wanted.empty()) {
      wanted.pop_back();
    } else if (opens(tag, "instance_animation") || tag == "</instance_animation>" ||
               (!wanted.empty() && !wanted.back())) {
      return;
    }
    kept.append(tag).append(content);
  });
  return kept;
}

}  // namespace animkiln::importers
