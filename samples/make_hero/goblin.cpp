#include "goblin.h"

#include <algorithm>

#include "goblin_skeleton.h"

namespace goblin {
namespace {

using hero::along;
using hero::Binding;
using hero::LoftOptions;
using hero::rigid;
using hero::Surface;

constexpr float eye_height = 1.135F;

struct Outfit {
  Surface skin{"skin", {0.20F, 0.42F, 0.07F}};
  Surface vest{"vest", {0.36F, 0.07F, 0.03F}};
  Surface cloth{"cloth", {0.22F, 0.15F, 0.08F}};
  Surface leather{"leather", {0.07F, 0.035F, 0.02F}};
  Surface bone{"bone", {0.85F, 0.80F, 0.62F}};
  Surface gold{"gold", {0.90F, 0.55F, 0.10F}, 1};
};

void add_trunk(Outfit& outfit) {
  const Binding trunk =
      along(&Vec3::y, {{0.58F, pelvis}, {0.67F, back1}, {0.77F, back2}, {0.87F, back3}});
  outfit.vest.loft({{0.58F, 0.15F, 0.125F, 0.012F},
                    {0.64F, 0.166F, 0.148F, 0.026F},
                    {0.71F, 0.168F, 0.15F, 0.026F},
                    {0.78F, 0.16F, 0.134F, 0.01F},
                    {0.85F, 0.166F, 0.12F, -0.004F},
                    {0.92F, 0.17F, 0.102F, -0.01F},
                    {0.965F, 0.11F, 0.075F, -0.004F},
                    {0.98F, 0, 0}},
                   trunk, {.sides = 16, .boxiness = 0.1F});
  outfit.cloth.loft({{0.44F, 0, 0},
                     {0.46F, 0.1F, 0.075F},
                     {0.51F, 0.155F, 0.11F, 0.004F},
                     {0.58F, 0.148F, 0.12F, 0.01F}},
                    rigid(pelvis), {.sides = 16});
  outfit.leather.loft({{0.555F, 0.148F, 0.12F, 0.01F},
                       {0.56F, 0.164F, 0.137F, 0.012F},
                       {0.6F, 0.168F, 0.145F, 0.017F},
                       {0.605F, 0.15F, 0.13F, 0.017F}},
                      rigid(pelvis), {.sides = 16, .boxiness = 0.1F});
  outfit.gold.ball({0.034F, 0.03F, 0.012F}, rigid(pelvis),
                   {.position = {0, 0.58F, 0.157F}, .sides = 8, .boxiness = 0.6F});
  for (const Vec3 button : {Vec3{0, 0.68F, 0.176F}, {0, 0.76F, 0.154F}, {0, 0.84F, 0.121F}}) {
    outfit.bone.ball({0.012F, 0.012F, 0.008F}, trunk, {.position = button, .sides = 6});
  }
}

void add_head(Outfit& outfit) {
  const Binding head = rigid(skull);
  outfit.skin.loft({{0.95F, 0.062F, 0.058F, 0.006F}, {1.05F, 0.052F, 0.052F, 0.03F}},
                   along(&Vec3::y, {{0.95F, nape}, {1.05F, skull}}), {.sides = 8});
  outfit.skin.ball({0.135F, 0.125F, 0.13F}, head, {.position = {0, 1.125F, 0.04F}, .sides = 16});
  outfit.skin.ball({0.112F, 0.052F, 0.1F}, head, {.position = {0, 1.045F, 0.075F}});
  outfit.leather.ball({0.07F, 0.007F, 0.03F}, head, {.position = {0, 1.052F, 0.148F}, .sides = 8});
  outfit.skin.loft(
      {{0, 0.024F, 0.028F}, {0.05F, 0.024F, 0.024F}, {0.09F, 0.013F, 0.013F}, {0.11F, 0, 0}}, head,
      {.position = {0, 1.112F, 0.145F}, .turn = {104, 0, 0}, .sides = 8});
  for (const float tilt : {25.0F, -5.0F, -35.0F}) {
    outfit.vest.loft({{0.11F, 0.016F, 0.034F}, {0.15F, 0.012F, 0.024F}, {0.2F, 0, 0, -0.02F}}, head,
                     {.position = {0, 1.125F, 0.04F}, .turn = {tilt, 0, 0}, .sides = 6});
  }
}

void add_face(Outfit& outfit, Surface& eyes, const Side& side) {
  const Binding head = rigid(skull);
  const float s = side.sign;
  outfit.skin.loft({{0, 0.025F, 0.014F},
                    {0.05F, 0.052F, 0.016F},
                    {0.11F, 0.038F, 0.011F, -0.008F},
                    {0.21F, 0, 0, -0.03F}},
                   head,
                   {.position = {s * 0.11F, 1.125F, 0.03F}, .turn = {0, 0, s * -70}, .sides = 8});
  outfit.skin.ball({0.042F, 0.013F, 0.022F}, head,
                   {.position = {s * 0.056F, 1.168F, 0.144F}, .turn = {0, 0, s * 18}, .sides = 8});
  outfit.bone.loft({{0, 0.011F, 0.009F}, {0.018F, 0.008F, 0.007F}, {0.04F, 0, 0}}, head,
                   {.position = {s * 0.048F, 1.048F, 0.166F}, .turn = {8, 0, s * -10}, .sides = 6});
  outfit.bone.ball({0.029F, 0.025F, 0.016F}, head,
                   {.position = {s * 0.054F, eye_height, 0.151F}, .sides = 10});
  eyes.ball({0.011F, 0.015F, 0.007F}, head,
            {.position = {s * 0.051F, eye_height, 0.164F}, .sides = 8});
}

void add_arm(Outfit& outfit, const Side& side) {
  const float x = joints[side.humerus].position.x;
  const LoftOptions limb{.position = {x, 0, 0}, .sides = 10};
  const Binding arm = along(&Vec3::y, {{0.35F, side.wrist},
                                       {0.42F, side.twist},
                                       {0.5F, side.twist},
                                       {0.6F, side.radius},
                                       {0.68F, side.humerus}});
  outfit.skin.loft({{0.34F, 0.024F, 0.032F},
                    {0.39F, 0.028F, 0.031F},
                    {0.47F, 0.037F, 0.04F, -0.004F},
                    {0.55F, 0.045F, 0.048F, -0.008F},
                    {0.6F, 0.039F, 0.041F, -0.01F},
                    {0.64F, 0.035F, 0.038F, -0.012F},
                    {0.68F, 0.034F, 0.037F, -0.01F},
                    {0.79F, 0.042F, 0.046F, -0.004F},
                    {0.91F, 0.042F, 0.046F}},
                   arm, limb);
  outfit.leather.ball({0.066F, 0.068F, 0.068F}, rigid(side.humerus), {.position = {x, 0.905F, 0}});
  outfit.leather.loft({{0.4F, 0.028F, 0.031F},
                       {0.402F, 0.037F, 0.04F},
                       {0.47F, 0.045F, 0.048F, -0.004F},
                       {0.472F, 0.036F, 0.039F, -0.004F}},
                      arm, limb);
  const Binding hand = rigid(side.wrist);
  outfit.skin.ball({0.028F, 0.06F, 0.054F}, hand,
                   {.position = {x, 0.315F, 0}, .sides = 10, .boxiness = 0.3F});
  for (const float z : {-0.033F, 0.0F, 0.033F}) {
    outfit.skin.ball({0.016F, 0.052F, 0.016F}, hand,
                     {.position = {x - side.sign * 0.01F, 0.245F, z},
                      .turn = {0, 0, side.sign * -18},
                      .sides = 6});
  }
  outfit.skin.ball(
      {0.016F, 0.042F, 0.016F}, hand,
      {.position = {x - side.sign * 0.012F, 0.305F, 0.06F}, .turn = {-45, 0, 0}, .sides = 6});
}

void add_leg(Outfit& outfit, const Side& side) {
  const float x = joints[side.femur].position.x;
  const LoftOptions limb{.position = {x, 0, 0}, .sides = 10};
  const Binding leg =
      along(&Vec3::y,
            {{0.05F, side.ankle}, {0.11F, side.tibia}, {0.25F, side.tibia}, {0.33F, side.femur}});
  outfit.cloth.loft({{0.345F, 0.04F, 0.042F, 0.008F},
                     {0.34F, 0.062F, 0.066F, 0.008F},
                     {0.43F, 0.072F, 0.08F, 0.004F},
                     {0.51F, 0.068F, 0.078F},
                     {0.56F, 0, 0}},
                    leg, limb);
  outfit.skin.loft({{0.04F, 0.034F, 0.04F},
                    {0.11F, 0.03F, 0.033F},
                    {0.2F, 0.043F, 0.047F},
                    {0.25F, 0.04F, 0.043F, 0.008F},
                    {0.29F, 0.043F, 0.047F, 0.014F},
                    {0.33F, 0.043F, 0.046F, 0.01F},
                    {0.38F, 0.048F, 0.05F, 0.006F}},
                   leg, limb);
  // The foot lies on its side, so its rings run from heel to toe and -z is their height.
  outfit.skin.loft({{-0.06F, 0, 0, -0.03F},
                    {-0.045F, 0.033F, 0.032F, -0.032F},
                    {0.015F, 0.042F, 0.044F, -0.044F},
                    {0.085F, 0.055F, 0.028F, -0.028F},
                    {0.13F, 0.06F, 0.022F, -0.022F},
                    {0.165F, 0.05F, 0.017F, -0.018F},
                    {0.175F, 0, 0, -0.017F}},
                   along(&Vec3::z, {{0.085F, side.ankle}, {0.13F, side.ball}}),
                   {.position = {x, 0, 0}, .turn = {90, 0, 0}, .sides = 8, .boxiness = 0.45F});
  for (const float aside : {-0.034F, 0.0F, 0.034F}) {
    outfit.bone.loft({{0, 0.013F, 0.011F}, {0.04F, 0, 0, 0.006F}}, rigid(side.ball),
                     {.position = {x + aside, 0.018F, 0.162F}, .turn = {90, 0, 0}, .sides = 6});
  }
}

Vec3 moved(const hero::Transform& transform, Vec3 point) {
  return transform.position + rotate(transform.rotation, point);
}

/// No vertex is shared between an arm and the trunk, so its first joint speaks for it.
void lift_arms(Surface& surface) {
  for (std::size_t i = 0; i < surface.positions.size(); ++i) {
    const hero::Transform lift = to_a_pose(surface.influences[i].joints[0]);
    surface.positions[i] = moved(lift, surface.positions[i]);
    surface.normals[i] = rotate(lift.rotation, surface.normals[i]);
  }
}

}  // namespace

std::vector<JointInfo> make_joints() {
  std::vector<JointInfo> posed(joints.begin(), joints.end());
  for (int joint = 0; joint < joint_count; ++joint) {
    posed[joint].position = moved(to_a_pose(joint), joints[joint].position);
  }
  // Each bone's X axis points to its first child, and a leaf's goes on from its parent.
  for (int joint = pelvis; joint < joint_count; ++joint) {
    const bool is_leaf = joint + 1 == joint_count || posed[joint + 1].parent != joint;
    posed[joint].rotation =
        is_leaf ? posed[posed[joint].parent].rotation
                : animkiln::rotation_between(
                      {1, 0, 0}, normalize(posed[joint + 1].position - posed[joint].position));
  }
  return posed;
}

hero::Body make_body() {
  Outfit outfit;
  hero::Body body{.eyes = {"eyes", {0.01F, 0.012F, 0.02F}}};
  add_trunk(outfit);
  add_head(outfit);
  for (const Side& side : sides) {
    add_face(outfit, body.eyes, side);
    add_arm(outfit, side);
    add_leg(outfit, side);
  }
  body.blink = hero::blink_toward(eye_height, body.eyes);
  body.surfaces = {outfit.skin,    outfit.vest, outfit.cloth,
                   outfit.leather, outfit.bone, outfit.gold};
  std::ranges::for_each(body.surfaces, lift_arms);
  return body;
}

}  // namespace goblin
