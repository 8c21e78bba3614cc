#include "importers/write/spring_writer.h"

#include <algorithm>
#include <map>

#include "runtime/src/bundle/flat.h"
#include "runtime/src/springs/spring_rig.h"

namespace animkiln::importers {
namespace {

class SpringTables {
 public:
  explicit SpringTables(const source::Model& model) : model_(model) {
    for (const source::Joint& joint : model.joints)
      joints_.emplace(joint.name, static_cast<std::uint16_t>(joints_.size()));
    std::map<std::uint16_t, const source::SpringBone*> by_joint;
    for (const source::SpringBone& bone : model.springs) {
      if (joints_.contains(bone.joint) && joints_.contains(bone.tail_joint))
        by_joint[joints_[bone.joint]] = &bone;
    }
    std::vector<std::uint16_t> nearest_bone;
    for (const source::Joint& joint : model.joints) {
      const auto own = by_joint.find(static_cast<std::uint16_t>(nearest_bone.size()));
      const std::uint16_t above = joint.parent < 0 ? detail::no_spring : nearest_bone[joint.parent];
      nearest_bone.push_back(own != by_joint.end() ? static_cast<std::uint16_t>(bones.size())
                                                   : above);
      if (own != by_joint.end()) add(*own->second, above);
    }
  }

  std::vector<detail::SpringBone> bones;
  std::vector<detail::SpringCollider> colliders;
  std::vector<std::uint16_t> lists;
  std::vector<std::uint16_t> centers;

 private:
  std::uint16_t space_of(const std::string& center) {
    if (!joints_.contains(center)) return 0;
    const auto index = std::ranges::find(centers, joints_[center]) - centers.begin();
    if (index == std::ssize(centers)) centers.push_back(joints_[center]);
    return static_cast<std::uint16_t>(index + 1);
  }

  void add(const source::SpringBone& bone, std::uint16_t parent) {
    const std::uint16_t space = space_of(bone.center);
    std::vector<std::uint16_t> list;
    for (const int index : bone.colliders) {
      const source::SpringCollider& given = model_.spring_colliders[index];
      if (!joints_.contains(given.joint)) continue;
      const auto [place, is_new] = collider_places_.try_emplace(
          {index, space}, static_cast<std::uint16_t>(colliders.size()));
      list.push_back(place->second);
      if (!is_new) continue;
      colliders.push_back({joints_[given.joint], space,
                           static_cast<detail::SpringCollider::Shape>(given.shape), given.a,
                           given.b, given.radius});
    }
    const auto [place, is_new] =
        list_places_.try_emplace(list, static_cast<std::uint32_t>(lists.size()));
    if (is_new) lists.insert(lists.end(), list.begin(), list.end());
    bones.push_back({joints_[bone.joint], joints_[bone.tail_joint], parent, space, bone.tail_offset,
                     bone.gravity, bone.stiffness, bone.drag, bone.radius, place->second,
                     static_cast<std::uint32_t>(list.size())});
  }

  const source::Model& model_;
  std::map<std::string_view, std::uint16_t> joints_;
  std::map<std::pair<int, std::uint16_t>, std::uint16_t> collider_places_;
  std::map<std::vector<std::uint16_t>, std::uint32_t> list_places_;
};

}  // namespace

flatbuffers::Offset<schema::Springs> write_springs(flatbuffers::FlatBufferBuilder& builder,
                                                   const source::Model& model) {
  const SpringTables tables(model);
  if (tables.bones.empty()) return 0;
  const auto bones = detail::write_structs<schema::SpringBone>(builder, tables.bones);
  const auto colliders = detail::write_structs<schema::SpringCollider>(builder, tables.colliders);
  const auto lists = builder.CreateVector(tables.lists);
  return schema::CreateSprings(builder, bones, colliders, lists,
                               builder.CreateVector(tables.centers));
}

}  // namespace animkiln::importers
