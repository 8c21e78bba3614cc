#include <fmt/core.h>

#include <memory>

#include "cli/inspect/compare.h"
#include "cli/shell/failure.h"
#include "cli/shell/json_writer.h"
#include "cli/shell/log.h"
#include "cli/shell/output.h"
#include "cli/shell/text.h"

namespace animkiln::cli {
namespace {

JsonWriter& begin_asset(JsonWriter& json, const Asset& asset) {
  json.begin_object().field("name", asset.name()).field("kind", kind_name(asset.kind()));
  return asset.owner() ? json.field("model", asset.owner()->name()) : json;
}

void write_assets(JsonWriter& json, std::string_view key, const std::vector<Asset>& assets) {
  json.key(key).begin_array();
  for (const Asset& asset : assets) {
    begin_asset(json, asset).field("bytes", asset.stored_size()).end_object();
  }
  json.end_array();
}

void write_names(JsonWriter& json, std::string_view key, const std::vector<std::string>& names) {
  if (names.empty()) return;
  json.key(key).begin_array();
  for (const std::string& name : names) json.value(name);
  json.end_array();
}

void write_sizes(JsonWriter& json, std::size_t before, std::size_t after) {
  json.key("bytes").begin_object().field("old", before).field("new", after).end_object();
}

void write_change(JsonWriter& json, const AssetChange& change) {
  begin_asset(json, change.after);
  write_sizes(json, change.before.stored_size(), change.after.stored_size());
  json.key("changes").begin_object();
  for (const auto& [before, after] : change.facts) {
    json.key(before.key).begin_object().key("old").literal(before.json);
    json.key("new").literal(after.json).end_object();
  }
  json.end_object();
  write_names(json, "joints_added", change.joints_added);
  write_names(json, "joints_removed", change.joints_removed);
  if (change.move) {
    const auto& [joint, morph] = *change.move;
    json.key("largest_move").begin_object().field("mm", joint.amount).field("joint", joint.name);
    json.field("time", joint.time).end_object();
    if (morph.amount > 0) {
      json.key("largest_morph_change").begin_object().field("weight", morph.amount);
      json.field("morph", morph.name).field("time", morph.time).end_object();
    }
  }
  json.end_object();
}

std::string to_json(const Bundle& before, const Bundle& after, const BundleChanges& changes) {
  JsonWriter json;
  json.begin_object().field("same", changes.empty());
  write_sizes(json, before.bytes().size(), after.bytes().size());
  write_assets(json, "added", changes.added);
  write_assets(json, "removed", changes.removed);
  json.key("changed").begin_array();
  for (const AssetChange& change : changes.changed) write_change(json, change);
  return json.end_array().end_object().end_line().take();
}

std::string heading(std::string_view verb, const Asset& asset) {
  return fmt::format("{:7} {} {}: ", verb, kind_name(asset.kind()), printable(full_name(asset)));
}

std::string change_text(const AssetChange& change) {
  std::string text = heading("changed", change.after) + format_bytes(change.before.stored_size()) +
                     " -> " + format_bytes(change.after.stored_size()) + '\n';
  const auto add_line = [&](const std::string& line) {
    text += "          " + printable(line) + '\n';
  };
  const auto shown = [](const Fact& fact) { return fact.text.empty() ? "none" : fact.text; };
  for (const auto& [before, after] : change.facts) {
    if (before.text == after.text) continue;
    add_line(fmt::format("{}: {} -> {}", before.key, shown(before), shown(after)));
  }
  for (const std::string& joint : change.joints_added) add_line("joint added: " + joint);
  for (const std::string& joint : change.joints_removed) add_line("joint removed: " + joint);
  if (!change.move) return text;
  const auto& [joint, morph] = *change.move;
  add_line(joint.amount > 0 ? fmt::format("largest move: {:.2f} mm, {} at {:.3f} s", joint.amount,
                                          joint.name, joint.time)
                            : "no joint moves");
  if (morph.amount > 0) {
    add_line(fmt::format("largest morph change: {:.3f}, {} at {:.3f} s", morph.amount, morph.name,
                         morph.time));
  }
  return text;
}

std::string to_text(const Bundle& before, const Bundle& after, const BundleChanges& changes) {
  std::string text;
  for (const Asset& asset : changes.removed) {
    text += heading("removed", asset) + format_bytes(asset.stored_size()) + '\n';
  }
  for (const Asset& asset : changes.added) {
    text += heading("added", asset) + format_bytes(asset.stored_size()) + '\n';
  }
  for (const AssetChange& change : changes.changed) text += change_text(change);
  if (changes.empty()) return text;
  return text + fmt::format("{} added, {} removed, {} changed: {} -> {}\n", changes.added.size(),
                            changes.removed.size(), changes.changed.size(),
                            format_bytes(before.bytes().size()),
                            format_bytes(after.bytes().size()));
}

class Diff : public Command {
 public:
  Usage usage() override {
    Usage usage{"diff",
                "Say what differs between two bundles; the status is 1 if anything does",
                {"animkiln diff shipped/hero.akb hero.akb"}};
    usage.positional("OLD", &before_, "The earlier bundle").required();
    usage.positional("NEW", &after_, "The later bundle").required();
    usage.flag("--json", &json_, "Print JSON in place of text");
    return usage;
  }

  Exit run() override {
    const Bundle before = open_bundle(before_);
    const Bundle after = open_bundle(after_);
    const BundleChanges changes = compare(before, after);
    if (changes.empty()) log_info("the bundles are the same");
    return finish((json_ ? to_json : to_text)(before, after, changes),
                  changes.empty() ? Exit::done : Exit::bad_input);
  }

 private:
  std::string before_;
  std::string after_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> diff_command() { return std::make_unique<Diff>(); }

}  // namespace animkiln::cli
