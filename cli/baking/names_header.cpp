#include "cli/baking/names_header.h"

#include <animkiln/name.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "cli/inspect/description.h"

namespace animkiln::cli {
namespace {

using Names = std::set<std::string>;
using Groups = std::map<std::string, Names>;

// Keywords and common macros, which gain an underscore. A word added here would rename a constant
// that games use, so every other macro is dealt with by `hiding_macros`.
constexpr std::string_view taken_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile wchar_t while xor xor_eq std"
    " ABSOLUTE ALTERNATE BUFSIZ CALLBACK CONST DEBUG DELETE DIFFERENCE DOMAIN EOF ERROR"
    " EXIT_FAILURE EXIT_SUCCESS FALSE FAR HUGE HUGE_VAL IGNORE IN INFINITE INFINITY M_E M_PI NAN"
    " NDEBUG NEAR NULL OPAQUE OPTIONAL OUT OVERFLOW RAND_MAX RELATIVE SEEK_CUR SEEK_END SEEK_SET"
    " STRICT TRANSPARENT TRUE UNDERFLOW VOID"
    " errno far i386 interface linux near small stderr stdin stdout unix ";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Octal, because a hexadecimal escape would swallow the digits after it.
std::string literal(std::string_view name) {
  std::string text = "\"";
  for (const char c : name) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return text + '"';
}

// Where two names give one identifier, one that is spelt so keeps it and the others gain their
// hash. No identifier then depends on the order of the names, or passes from one to another.
std::map<std::string, std::string> by_identifier(const Names& names) {
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[to_identifier(name)];
  std::map<std::string, std::string> identified;
  for (const std::string& name : names) {
    std::string identifier = to_identifier(name);
    if (uses[identifier] > 1 && identifier != name) {
      if (!identifier.ends_with('_')) identifier += '_';
      identifier += fmt::format("{:08x}", Name(name).hash & 0xffffffffU);
    }
    identified[identifier] = name;
  }
  return identified;
}

/// Declarations, and each identifier that they use.
struct Code {
  std::string text;
  Names identifiers{"std", "string_view"};
};

void add_constants(const std::vector<std::string>& scope, const Groups& groups, Code& code) {
  code.identifiers.insert(scope.begin(), scope.end());
  for (const auto& [group, names] : groups) {
    code.identifiers.insert(group);
    code.text += fmt::format("\nnamespace {}::{} {{\n", fmt::join(scope, "::"), group);
    for (const auto& [identifier, name] : by_identifier(names)) {
      code.identifiers.insert(identifier);
      code.text +=
          fmt::format("inline constexpr std::string_view {} = {};\n", identifier, literal(name));
    }
    code.text += "}\n";
  }
}

/// The code, out of the reach of the includer's macros, which are restored after it.
std::string hiding_macros(const Code& code) {
  std::string before = "\n// Any of these names may be one of the includer's macros.\n";
  std::string after = "\n";
  for (const std::string& identifier : code.identifiers) {
    if (identifier == "defined") continue;  // No macro has this name, and to #undef it is an error.
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", identifier);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", identifier);
  }
  return before + code.text + after;
}

void add_names(const Asset& asset, const Description& description, Groups& groups) {
  const std::string kind = to_identifier(kind_name(asset.kind()));
  groups[kind + (kind.ends_with("sh") ? "es" : "s")].emplace(asset.name());
  for (const auto& [group, name] : description.mentions) {
    if (!name.empty()) groups[group].insert(name);
  }
}

}  // namespace

std::string to_identifier(std::string_view name) {
  std::string identifier;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c)) {
      identifier += c;
    } else if (const auto byte = static_cast<unsigned char>(c); byte >= 0x80) {
      identifier += fmt::format("x{:02x}", byte);
    } else if (!identifier.empty() && !identifier.ends_with('_')) {
      identifier += '_';
    }
  }
  if (identifier.empty()) return "unnamed";
  if (is_digit(identifier[0])) return '_' + identifier;
  return taken_words.find(' ' + identifier + ' ') == taken_words.npos ? identifier
                                                                      : identifier + '_';
}

std::string names_header(const Bundle& bundle, std::string_view title) {
  Groups all;
  Names models;
  std::map<std::string, Groups> of_model;
  for (const Asset& asset : bundle.assets()) {
    const Description description = describe(asset);
    add_names(asset, description, all);
    const Asset model = asset.owner().value_or(asset);
    if (model.kind() != Model::asset_kind) continue;
    add_names(asset, description, of_model[*models.emplace(model.name()).first]);
  }

  const std::string stem = to_identifier(title);
  Code code;
  add_constants({"baked", stem}, all, code);
  for (const auto& [identifier, name] : by_identifier(models)) {
    of_model[name].erase("models");
    add_constants({"baked", stem, "by_model", identifier}, of_model[name], code);
  }
  return "// The names in a bundle. `animkiln bake --header` writes this file anew; do not edit "
         "it.\n"
         "#pragma once\n\n#include <string_view>\n" +
         hiding_macros(code);
}

}  // namespace animkiln::cli
