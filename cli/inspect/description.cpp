#include "cli/inspect/description.h"

#include <fmt/core.h>

#include "cli/shell/json_writer.h"

namespace animkiln::cli {
namespace {

template <class T>
std::string to_json(const T& value) {
  return JsonWriter().value(value).take();
}

std::string with_unit(double value, std::string_view unit) {
  std::string text = fmt::format("{:.3f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return unit.empty() ? text : fmt::format("{} {}", text, unit);
}

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace

void Description::number(std::string key, double value, std::string_view unit) {
  facts.push_back({std::move(key), to_json(value), with_unit(value, unit)});
}

void Description::number(std::string key, float value, std::string_view unit) {
  facts.push_back({std::move(key), to_json(value), with_unit(value, unit)});
}

void Description::count(std::string key, std::size_t value) {
  facts.push_back({std::move(key), to_json(value), std::to_string(value)});
}

void Description::flag(std::string key, bool value) {
  facts.push_back({std::move(key), to_json(value), value ? "yes" : ""});
}

void Description::word(std::string key, std::string_view value) {
  facts.push_back({std::move(key), to_json(value), std::string(value)});
}

void Description::loop(LoopMode mode) {
  constexpr std::string_view words[] = {"once", "loop", "ping_pong"};
  word("loop", words[static_cast<int>(mode)]);
}

void Description::list(std::string key, const std::vector<std::string_view>& items) {
  JsonWriter json;
  std::string text;
  json.begin_array();
  for (const std::string_view item : items) {
    json.value(item);
    append_item(text, item);
  }
  facts.push_back({std::move(key), json.end_array().take(), text});
}

void Description::names(const std::string& key, const std::vector<std::string_view>& items) {
  list(key, items);
  for (const std::string_view item : items) mentions.push_back({key, std::string(item)});
}

void Description::events(const std::string& key, std::span<const ClipEvent> items) {
  JsonWriter json;
  std::string text;
  json.begin_array();
  for (const ClipEvent& item : items) {
    json.begin_object().field("time", item.time).field("name", item.name);
    if (item.value) json.field("value", *item.value);
    if (!item.text.empty()) json.field("text", item.text);
    json.end_object();
    append_item(text, fmt::format("{} at {}", item.name, with_unit(item.time, "s")));
    mentions.push_back({key, std::string(item.name)});
  }
  facts.push_back({key, json.end_array().take(), text});
}

void Description::detail(const std::string& key, const std::string& text) {
  const int count = ++detail_counts_[key];
  JsonWriter json;
  details.push_back(
      {count > 1 ? fmt::format("{} #{}", key, count) : key, json.value(text).take(), text});
}

void Description::windows(std::span<const ClipWindow> items) {
  JsonWriter json;
  std::string text;
  json.begin_array();
  for (const auto& [name, start, end] : items) {
    json.begin_object().field("name", name).field("start", start).field("end", end).end_object();
    append_item(text,
                fmt::format("{} from {} to {}", name, with_unit(start, "s"), with_unit(end, "s")));
    mentions.push_back({"windows", std::string(name)});
  }
  facts.push_back({"windows", json.end_array().take(), text});
}

const Fact* Description::find(std::string_view key) const {
  for (const Fact& fact : facts) {
    if (fact.key == key) return &fact;
  }
  return nullptr;
}

std::string full_name(const Asset& asset) {
  const std::optional<Asset> owner = asset.owner();
  return owner ? fmt::format("{}/{}", owner->name(), asset.name()) : std::string(asset.name());
}

}  // namespace animkiln::cli
