#include <map>

#include "tests/importers/gltf/fixture.h"
#include "tests/importers/loaded_model.h"

namespace animkiln::test {
namespace {

using Roles = std::map<std::string, std::string>;

/// No node has a mesh, a skin or a curve. The second "a" becomes "a#2".
LoadedModel load_vrm(const std::string& extensions) {
  return load_bytes(GltfFixture().gltf(
      "'extensionsRequired':['VRM','VRMC_vrm','VRMC_springBone','VRMC_node_constraint'],"
      "'nodes':[{'name':'a'},{'name':'a'},{'name':'b'},{'name':'c'},{'name':'d','children':[5]},"
      "{'name':'e'},{'name':'f'},{'name':'g'}],'extensions':{" +
      extensions + '}'));
}

std::string joint_names(const LoadedModel& read) {
  std::string names;
  for (const source::Joint& joint : read.model().joints) names += joint.name + ' ';
  return names;
}

TEST_CASE("vrm: version 0's bones get the names of 1.0, and its springs keep whole chains") {
  const LoadedModel read = load_vrm(
      "'VRM':{'humanoid':{'humanBones':[{'bone':'hips','node':0},{'bone':'jaw','node':-1},"
      "{'bone':'leftThumbProximal','node':1},{'bone':'leftThumbIntermediate','node':2},"
      "{'bone':'leftThumbDistal','node':3}]},"
      "'secondaryAnimation':{'boneGroups':[{'bones':[4],'center':-1}],'colliderGroups':[{'node':7}]"
      "}}");
  CHECK(read.codes() == "repeated-name");
  CHECK(read.model().roles == Roles{{"hips", "a"},
                                    {"leftThumbMetacarpal", "a#2"},
                                    {"leftThumbProximal", "b"},
                                    {"leftThumbDistal", "c"}});
  CHECK(joint_names(read) == "a a#2 b c d e g ");
}

TEST_CASE("vrm: version 1 and its animations keep every node that they name") {
  for (const std::string name : {"VRMC_vrm", "VRMC_vrm_animation"}) {
    const LoadedModel read =
        load_vrm("'" + name +
                 "':{'humanoid':{'humanBones':{'hips':{'node':0},'rightThumbProximal':{'node':2},"
                 "'tail':{'node':2}}},'lookAt':{'node':3},'extras':{'node':1}},"
                 "'VRMC_springBone':{'colliders':[{'node':6}],'springs':[{'joints':[{'node':4}],'"
                 "center':7}]}");
    CHECK(read.codes() == "");
    CHECK(read.model().roles == Roles{{"hips", "a"}, {"rightThumbProximal", "b"}});
    CHECK(joint_names(read) == "a b c d f g ");
  }
}

TEST_CASE("vrm: a bone whose node is not there is one warning") {
  const LoadedModel read =
      load_vrm("'VRMC_vrm':{'humanoid':{'humanBones':{'hips':{'node':0},'head':{'node':8}}}}");
  CHECK(read.codes() == "repaired-data");
  CHECK(read.model().roles == Roles{{"hips", "a"}});
}

}  // namespace
}  // namespace animkiln::test
