#include "importers/definitions/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "importers/definitions/sections.h"
#include "importers/source/model.h"

namespace animkiln::importers::definitions {
namespace {

constexpr std::string_view shared_space = "";
constexpr std::size_t max_expanded_values = 4'000'000;

std::string_view space_of(const Section& section) {
  return section.playable ? shared_space : section.key;
}

template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

template <class Item>
std::optional<std::size_t> resolve_part(const source::Model& model, const std::vector<Item>& items,
                                        std::string_view noun, const Field& field) {
  const std::string name = field.name();
  if (name.empty()) return std::nullopt;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].name == name) return index;
  }
  field.unknown_name(fmt::format("{} of model \"{}\" named", noun, model.name), names_of(items));
  return std::nullopt;
}

}  // namespace

void Context::declare(const Section& section, const Field& entry) {
  const std::string name = entry.key_field().name();
  if (name.empty()) return;
  // An entry whose name is taken is still read, for the errors of its own.
  const Symbol& symbol = symbols_.emplace_back(Symbol{&section, name, entry});
  const auto [taken, fresh] = by_name_.emplace(Key(space_of(section), symbol.name), &symbol);
  if (fresh) return;

  const Symbol& first = *taken->second;
  const Place place = first.field.key_field().place();
  entry.key_field().error(
      "name-clash",
      fmt::format("the {} \"{}\" has the name of the {} at {}:{}:{}", section.noun, name,
                  first.section->noun, place.file, place.line, place.column),
      first.section == &section
          ? "Rename one of them."
          : "Flipbooks, blends, controllers, sequences and clips share their names: rename one.");
}

void Context::set_models(std::span<const source::Model> models) {
  models_ = models.data();
  model_count_ = models.size();
  clips_.clear();
  for (const source::Model& model : models) {
    for (const source::Clip& clip : model.clips) {
      clips_.emplace(std::pair(&model, std::string_view(clip.name)), &clip);
      const Symbol* hidden = find_in(shared_space, clip.name);
      if (hidden == nullptr) continue;
      hidden->field.key_field().warning(
          "hidden-name",
          fmt::format("model \"{}\" has a clip \"{}\" of its own, which hides this {} from it",
                      model.name, clip.name, hidden->section->noun),
          "Rename one of them.");
    }
  }
}

bool Context::expand(std::size_t values, const Field& cause) {
  if (expanded_values_ > max_expanded_values) return false;
  expanded_values_ += values;
  if (expanded_values_ <= max_expanded_values) return true;
  cause.error("limit",
              fmt::format("the definitions expand to more than {} values", max_expanded_values),
              "Each use of a curve and each copy of an entity is stored whole: have fewer or "
              "smaller ones, or split the bundle.");
  return false;
}

const Symbol* Context::find_in(std::string_view space, std::string_view name) const {
  const auto found = by_name_.find({space, name});
  return found != by_name_.end() ? found->second : nullptr;
}

const Symbol* Context::find(std::string_view section, std::string_view name) const {
  const Symbol* symbol = find_in(section, name);
  if (symbol == nullptr) symbol = find_in(shared_space, name);
  return symbol != nullptr && symbol->section->key == section ? symbol : nullptr;
}

const Symbol* Context::resolve(std::string_view section, const Field& name) const {
  const std::string text = name.name();
  const Symbol* found = find(section, text);
  if (found != nullptr || text.empty() || incomplete_) return found;

  std::vector<std::string_view> known;
  for (const Symbol& symbol : symbols_) {
    if (symbol.section->key == section) known.push_back(symbol.name);
  }
  for (const Section& each : sections()) {
    if (each.key == section) name.unknown_name(each.noun, known);
  }
  return nullptr;
}

Playable Context::find_playable(std::string_view name, const source::Model* model) const {
  const auto own = clips_.find({model, name});
  if (own != clips_.end()) return {.clip = own->second};
  return {.symbol = find_in(shared_space, name)};
}

Playable Context::resolve_playable(const Field& name, const source::Model* model) const {
  const std::string text = name.name();
  const Playable found = find_playable(text, model);
  if (found || text.empty() || incomplete_ || (model == nullptr && lost_a_model())) return found;

  std::vector<std::string_view> known;
  if (model != nullptr) known = names_of(model->clips);
  for (const Symbol& symbol : symbols_) {
    if (symbol.section->playable) known.push_back(symbol.name);
  }
  name.unknown_name("clip, flipbook, blend, controller or sequence", known);
  return {};
}

std::span<const source::Model> Context::models() const { return {models_, model_count_}; }

const source::Model* Context::find_model(std::string_view name) const {
  for (const source::Model& model : models()) {
    if (model.name == name) return &model;
  }
  return nullptr;
}

bool Context::lost_a_model() const {
  for (auto at = by_name_.lower_bound({models_key, ""});
       at != by_name_.end() && at->first.first == models_key; ++at) {
    if (find_model(at->first.second) == nullptr) return true;
  }
  return false;
}

const source::Model* Context::resolve_model(const Field& name) const {
  const std::string text = name.name();
  if (text.empty()) return nullptr;
  const source::Model* model = find_model(text);
  if (model == nullptr && !incomplete_ && find(models_key, text) == nullptr) {
    name.unknown_name("model", names_of(models()));
  }
  return model;
}

const source::Model* Context::model_for(Object& object) const {
  if (const Field name = object["model"]) return resolve_model(name);
  if (incomplete_ || lost_a_model()) return nullptr;
  if (model_count_ == 1) return models_;
  const Field& field = object.field();
  if (model_count_ == 0) {
    field.error("no-model", fmt::format("\"{}\" needs a model, and there is none", field.key()),
                "Add one under \"models\", or bake a model file with this one.");
  } else {
    field.error("missing-key",
                fmt::format("\"{}\" needs \"model\", since there are several", field.key()),
                fmt::format("Add the key, as in \"model\": \"{}\".", models_->name));
  }
  return nullptr;
}

std::optional<std::size_t> Context::resolve_joint(const source::Model* model,
                                                  const Field& name) const {
  return model != nullptr ? resolve_part(*model, model->joints, "joint", name) : std::nullopt;
}

std::optional<std::size_t> Context::resolve_mask(const source::Model* model,
                                                 const Field& name) const {
  return model != nullptr ? resolve_part(*model, model->masks, "mask", name) : std::nullopt;
}

std::optional<std::size_t> Context::resolve_morph(const source::Model* model,
                                                  const Field& name) const {
  return model != nullptr ? resolve_part(*model, model->morphs, "morph", name) : std::nullopt;
}

std::string Context::resolve_window(const Field& name) const {
  std::string text = name.name();
  if (text.empty() || model_count_ == 0 || incomplete_ || lost_a_model()) return text;
  std::set<std::string_view> known;
  for (const auto& [key, clip] : clips_) {
    for (const source::Window& window : clip->windows) known.insert(window.name);
  }
  if (!known.contains(text)) name.unknown_name("window", std::vector(known.begin(), known.end()));
  return text;
}

std::string Context::name_image(const Field& path) {
  const std::string file = path.path();
  if (file.empty()) return {};
  const auto [name, is_new] = image_names_.name(file, path.text());
  if (is_new) images_.emplace(name, path);
  return name;
}

const source::Clip* Context::resolve_clip(const source::Model* model, const Field& name) const {
  if (model == nullptr) return nullptr;
  const std::optional<std::size_t> index = resolve_part(*model, model->clips, "clip", name);
  return index ? &model->clips[*index] : nullptr;
}

}  // namespace animkiln::importers::definitions
