#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/inspect/contents.h"
#include "cli/inspect/description.h"
#include "cli/inspect/gait.h"
#include "cli/shell/failure.h"
#include "cli/shell/text.h"

namespace animkiln::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using AssetsByKind = std::map<std::string_view, std::vector<Asset>>;

std::string byte_shares(const Bundle& bundle) {
  struct Share {
    std::size_t count = 0, bytes = 0;
  };
  std::map<std::string_view, Share> shares;
  std::size_t rest = bundle.bytes().size();
  for (const Asset& asset : bundle.assets()) {
    Share& share = shares[kind_name(asset.kind())];
    ++share.count;
    share.bytes += asset.stored_size();
    rest -= std::min(rest, asset.stored_size());
  }
  Rows rows;
  const auto add_row = [&](std::string label, std::size_t bytes) {
    const double share = static_cast<double>(bytes) / static_cast<double>(bundle.bytes().size());
    rows.push_back({std::move(label), format_bytes(bytes), fmt::format("{:.1f}%", 100 * share)});
  };
  for (const auto& [kind, share] : shares) add_row(count_of(share.count, kind), share.bytes);
  add_row("names and header", rest);
  return format_table(rows, "lrr", "  ");
}

std::string heading_of(std::string key) {
  if (key.ends_with("_mm")) key.resize(key.size() - 3);
  std::replace(key.begin(), key.end(), '_', ' ');
  return key;
}

// A long list is cut at a whole item; the JSON has all of it.
std::string shortened(const std::string& text) {
  constexpr std::size_t width = 60;
  const std::size_t cut = text.size() > width ? text.rfind(", ", width) : std::string::npos;
  return cut == std::string::npos ? text : text.substr(0, cut) + ", ...";
}

// A row for each asset, and a column for each fact that one of them has something to tell of.
std::string asset_table(std::string_view kind, const std::vector<Asset>& assets) {
  std::vector<std::string> keys;
  Rows rows{{std::string(kind), "size"}};
  for (const Asset& asset : assets) {
    std::vector<std::string> row{std::string(asset.name()), format_bytes(asset.stored_size())};
    for (const Fact& fact : describe(asset).facts) {
      if (fact.text.empty()) continue;
      const std::size_t column = std::find(keys.begin(), keys.end(), fact.key) - keys.begin();
      if (column == keys.size()) keys.push_back(fact.key);
      row.resize(keys.size() + 2);
      row[column + 2] = shortened(fact.text);
    }
    rows.push_back(std::move(row));
  }
  for (const std::string& key : keys) rows.front().push_back(heading_of(key));
  return format_table(rows, "lr" + std::string(keys.size(), 'l'), "  ");
}

std::string asset_tables(const AssetsByKind& groups) {
  std::string text;
  for (const auto& [kind, assets] : groups) text += '\n' + asset_table(kind, assets);
  return text;
}

std::string joint_tree(const Model& model) {
  // Past this depth the tree stops moving right, and gives each joint's depth as a number.
  constexpr std::size_t deepest_indent = 32;
  std::string text = "\n  joints\n";
  std::vector<std::string> roles(model.joint_count());
  for (const auto& [role, joint] : roles_of(model)) roles[joint] = "  [" + role + ']';
  std::vector<std::size_t> depths(model.joint_count());
  for (std::size_t joint = 0; joint < depths.size(); ++joint) {
    const int parent = model.parents()[joint];
    const std::size_t depth = depths[joint] = parent < 0 ? 0 : depths[parent] + 1;
    text.append(4 + 2 * std::min(depth, deepest_indent), ' ');
    if (depth > deepest_indent) text += fmt::format("({}) ", depth);
    text += printable(model.joint_name(joint)) + roles[joint] + '\n';
  }
  return text;
}

}  // namespace

std::string contents_as_text(const Bundle& bundle) {
  std::string text = fmt::format("{}: {}, format {}\n\n{}", printable(bundle.label()),
                                 format_bytes(bundle.bytes().size()), bundle.format_version(),
                                 byte_shares(bundle));
  AssetsByKind global;
  std::map<std::size_t, AssetsByKind> owned;
  for (const Asset& asset : bundle.assets()) {
    if (asset.kind() == Model::asset_kind) continue;
    const std::optional<Asset> owner = asset.owner();
    (owner ? owned[owner->index()] : global)[kind_name(asset.kind())].push_back(asset);
  }
  for (const Asset& asset : bundle.assets(Model::asset_kind)) {
    text += fmt::format("\nModel {}\n\n", printable(asset.name())) + asset_table("model", {asset});
    text += asset_tables(owned[asset.index()]) + joint_tree(take(Model::from(asset)));
  }
  if (!global.empty()) text += "\nDefinitions\n" + asset_tables(global);
  return text;
}

}  // namespace animkiln::cli
