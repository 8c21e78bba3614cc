#pragma once

#include <animkiln/scene.h>

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "importers/definitions/context.h"

// What the parts of the `scenes` section share.
namespace animkiln::importers::definitions {

/// An entity as far as it is known before any is read, since they name each other in any order.
struct CastMember {
  std::string name;
  Field field;
  const source::Model* model = nullptr;  ///< Null too if its model has an error.
  std::uint32_t copy = 1;                ///< Up to its `count`.

  bool lacks_model() const { return !field.peek("model"); }
  /// Reports that `use` needs the entity to have a model, if both are so.
  void require_model(const Field& use) const;
};

/// The entities of one scene. One with a `count` is there that many times.
class Cast {
 public:
  Cast(Context& context, const Field& scene);

  const std::vector<CastMember>& members() const { return members_; }
  const CastMember* find(const std::string& name) const;
  /// Reports an unknown name. Null for an absent field.
  const CastMember* resolve(const Field& name) const;
  /// The same, where the name is all that is wanted.
  std::string resolve_name(const Field& name) const;
  /// A point, an entity's name, or both as `entity` and `offset`.
  Vec3 read_point(const Field& field, std::string& entity) const;
  /// Reports each cycle of parents.
  void check_parents() const;

 private:
  std::string scene_;
  std::vector<CastMember> members_;
  std::map<std::string, std::size_t> places_;
};

/// Checks that an entity can play a name, down through the steps of a sequence.
class PlayCheck {
 public:
  PlayCheck(const Context& context, const Cast& cast) : context_(context), cast_(cast) {}

  /// `options` is the object that holds the `speed` and the rest. Gives the name.
  std::string check(const CastMember& member, const Field& name, const Field& options);
  std::string check_layer(const CastMember& member, const Field& name);

 private:
  Playable resolve(const CastMember& member, const Field& name);
  void check_steps(const CastMember& member, const Symbol& sequence);

  const Context& context_;
  const Cast& cast_;
  std::set<std::pair<const CastMember*, const Symbol*>> checked_;
};

/// Reads the named values of `properties`, `parameters` and a cue's `set`.
class ValueReader {
 public:
  explicit ValueReader(const Context& context);

  NamedValue property(const Field& member) const;
  NamedValue parameter(const Field& member) const;
  /// A property if it is built in or the entity has it, and otherwise a parameter.
  NamedValue setting(const CastMember& entity, const Field& member) const;

 private:
  std::map<std::string, std::set<ValueType>> track_types_;
  std::set<std::string> parameters_;
  bool knows_every_parameter_ = true;
};

std::vector<SceneMorph> read_morphs(const Context& context, const CastMember& member,
                                    const Field& field);

/// Adds the cues to a scene that has its entities, in the order of the cast.
void read_cues(const Context& context, const Cast& cast, PlayCheck& plays,
               const ValueReader& values, const Field& list, SceneDesc& scene);

/// Reads `layers`, `ik`, `plant_feet`, `emitter` and the like: all that may name a part of its
/// model.
void read_rig(const Context& context, const Cast& cast, PlayCheck& plays, const CastMember& member,
              Object& object, SceneEntity& entity);

}  // namespace animkiln::importers::definitions
