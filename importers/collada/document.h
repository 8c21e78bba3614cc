#pragma once

#include <map>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "importers/source/reader.h"

namespace animkiln::importers::collada {

/// A Collada file's XML, with its elements by id. Whatever fails throws a `Refusal`.
class Document {
 public:
  explicit Document(const ReadContext& context);

  const ReadContext& context() const { return context_; }
  pugi::xml_node root() const { return xml_.child("COLLADA"); }
  /// The elements of one name, at any depth and in file order.
  std::vector<pugi::xml_node> all(std::string_view name) const;
  /// The element that a URL such as `#hip` names, or null. Some exporters repeat an id in each
  /// animation, so a child of `scope` comes first.
  pugi::xml_node find(std::string_view name, std::string_view url, pugi::xml_node scope = {}) const;
  /// The numbers that an element holds, which need not be finite.
  std::vector<double> numbers(pugi::xml_node element) const;

  /// Counts work before it is done, since references let a small file stand for a huge one.
  void spend(std::size_t keys);
  [[noreturn]] void fail(std::string_view code, pugi::xml_node element, std::string message) const;

 private:
  Place place_at(std::ptrdiff_t offset) const;

  const ReadContext& context_;
  std::string source_;
  pugi::xml_document xml_;
  /// By name and id, under the parent and under null.
  std::map<std::pair<std::string, pugi::xml_node>, pugi::xml_node> by_id_;
  std::size_t budget_;
};

/// An element's content, cut at white space.
std::vector<std::string_view> words_of(pugi::xml_node element);

}  // namespace animkiln::importers::collada
