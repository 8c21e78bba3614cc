#pragma once

#include <animkiln/asset.h>
#include <animkiln/clip.h>
#include <animkiln/playback.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animkiln::cli {

/// One thing that is so of an asset.
struct Fact {
  std::string key;
  std::string json;
  std::string text;  ///< For people; empty where there is nothing to tell.
};

/// A name that a game's code may use, such as the event "step".
struct Mention {
  std::string group;  ///< "events", say.
  std::string name;
};

/// What `dump` shows of an asset, `diff` compares and `--header` names.
struct Description {
  std::vector<Fact> facts;
  std::vector<Mention> mentions;
  std::vector<Fact> details;  ///< For `diff` alone: too many to list.

  /// `unit` is for people; a key names its unit unless that is metres or seconds.
  void number(std::string key, double value, std::string_view unit = "");
  void number(std::string key, float value, std::string_view unit = "");
  void count(std::string key, std::size_t value);
  void flag(std::string key, bool value);
  void word(std::string key, std::string_view value);
  void loop(LoopMode mode);
  /// Names of other assets, say.
  void list(std::string key, const std::vector<std::string_view>& items);
  /// A list whose items are mentioned too, with the key as their group.
  void names(const std::string& key, const std::vector<std::string_view>& items);
  /// The same, for events.
  void events(const std::string& key, std::span<const ClipEvent> items);

  /// A key that comes again is numbered.
  void detail(const std::string& key, const std::string& text);
  void windows(std::span<const ClipWindow> items);

  /// Null if there is none.
  const Fact* find(std::string_view key) const;

 private:
  std::map<std::string, int> detail_counts_;
};

/// Takes an asset of a verified bundle. One of an unknown kind has no facts.
Description describe(const Asset& asset);

/// "walk", or "hero/walk" for an asset that a model owns.
std::string full_name(const Asset& asset);

}  // namespace animkiln::cli
