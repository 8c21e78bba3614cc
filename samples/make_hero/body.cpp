#include "body.h"

#include <algorithm>

#include "skeleton.h"

namespace hero {
namespace {

constexpr float eye_height = 1.675F;

struct Outfit {
  Surface skin{"skin", {0.80F, 0.47F, 0.31F}};
  Surface tunic{"tunic", {0.03F, 0.17F, 0.52F}};
  Surface cloth{"cloth", {0.42F, 0.38F, 0.31F}};
  Surface leather{"leather", {0.17F, 0.07F, 0.03F}};
  Surface steel{"steel", {0.56F, 0.61F, 0.68F}, 1};
  Surface gold{"gold", {0.90F, 0.55F, 0.10F}, 1};
  Surface feather{"feather", {0.72F, 0.04F, 0.03F}};
};

/// The hem follows the thigh that is under it.
Influences skirt(Vec3 point) {
  const float legs = std::clamp((1 - point.y) / 0.17F, 0.0F, 1.0F);
  const float on_left = std::clamp(0.5F + point.x / 0.1F, 0.0F, 1.0F);
  return {{hips, thigh_l, thigh_r}, {1 - legs, legs * on_left, legs * (1 - on_left)}};
}

void add_trunk(Outfit& outfit) {
  const Binding trunk = along(&Vec3::y, {{1.03F, hips}, {1.16F, spine}, {1.31F, chest}});
  outfit.tunic.loft({{1.02F, 0.15F, 0.108F},
                     {1.1F, 0.145F, 0.106F},
                     {1.18F, 0.156F, 0.114F, 0.004F},
                     {1.27F, 0.178F, 0.128F, 0.01F},
                     {1.36F, 0.19F, 0.13F, 0.01F},
                     {1.44F, 0.19F, 0.108F},
                     {1.49F, 0.13F, 0.08F},
                     {1.51F, 0, 0}},
                    trunk, {.sides = 16, .boxiness = 0.2F});
  outfit.tunic.loft({{0.82F, 0.2F, 0.142F},
                     {0.88F, 0.193F, 0.136F},
                     {0.95F, 0.177F, 0.126F},
                     {1.02F, 0.152F, 0.11F}},
                    skirt, {.sides = 16, .boxiness = 0.2F});
  outfit.gold.loft(
      {{0.84F, 0, 0}, {0.795F, 0.202F, 0.144F}, {0.8F, 0.204F, 0.146F}, {0.822F, 0.201F, 0.143F}},
      skirt, {.sides = 16, .boxiness = 0.2F});
  outfit.leather.loft({{1, 0.155F, 0.113F},
                       {1.005F, 0.166F, 0.124F},
                       {1.055F, 0.16F, 0.119F},
                       {1.06F, 0.145F, 0.105F}},
                      rigid(hips), {.sides = 16, .boxiness = 0.2F});
  outfit.gold.ball({0.036F, 0.034F, 0.012F}, rigid(hips),
                   {.position = {0, 1.03F, 0.122F}, .sides = 8, .boxiness = 0.6F});
  outfit.gold.loft({{-0.075F, 0, 0}, {0, 0.055F, 0.018F}, {0.065F, 0, 0}}, rigid(chest),
                   {.position = {0, 1.335F, 0.14F}, .sides = 4, .faceted = true});
  outfit.feather.loft({{1.455F, 0.11F, 0.105F, 0.008F},
                       {1.485F, 0.118F, 0.112F},
                       {1.525F, 0.095F, 0.092F},
                       {1.535F, 0.05F, 0.05F}},
                      rigid(chest));
}

void add_head(Outfit& outfit) {
  const Binding skull = rigid(head);
  outfit.skin.loft({{1.5F, 0.055F, 0.055F}, {1.6F, 0.052F, 0.052F}},
                   along(&Vec3::y, {{1.5F, neck}, {1.6F, head}}), {.sides = 8});
  outfit.skin.ball({0.112F, 0.135F, 0.118F}, skull,
                   {.position = {0, 1.675F, 0.012F}, .sides = 16, .boxiness = 0.1F});
  outfit.skin.ball({0.017F, 0.024F, 0.02F}, skull, {.position = {0, 1.65F, 0.128F}, .sides = 8});
  outfit.leather.ball({0.028F, 0.005F, 0.008F}, skull,
                      {.position = {0, 1.606F, 0.109F}, .sides = 8});
  // The helmet is tipped back, to bare the face and cover the nape.
  const LoftOptions helmet{.position = {0, 1.695F, 0.004F}, .turn = {-17, 0, 0}, .sides = 16};
  outfit.steel.loft({{0, 0.126F, 0.137F},
                     {0.05F, 0.122F, 0.132F},
                     {0.095F, 0.1F, 0.108F},
                     {0.13F, 0.06F, 0.066F},
                     {0.148F, 0, 0}},
                    skull, helmet);
  outfit.gold.loft({{-0.012F, 0.11F, 0.12F},
                    {-0.01F, 0.133F, 0.144F},
                    {0.012F, 0.133F, 0.144F},
                    {0.016F, 0.122F, 0.133F}},
                   skull, helmet);
  outfit.steel.ball({0.121F, 0.108F, 0.102F}, skull,
                    {.position = {0, 1.662F, -0.02F}, .sides = 16});
  outfit.gold.ball({0.022F, 0.035F, 0.022F}, skull, {.position = {0, 1.845F, -0.035F}, .sides = 8});
  outfit.feather.loft({{-0.27F, 0, 0, -0.12F},
                       {-0.22F, 0.018F, 0.04F, -0.035F},
                       {-0.15F, 0.03F, 0.052F, 0.02F},
                       {-0.07F, 0.032F, 0.052F, 0.045F},
                       {0, 0.024F, 0.04F, 0.04F},
                       {0.04F, 0, 0, 0.02F}},
                      rigid(plume),
                      {.position = joints[plume].position, .turn = {-90, 180, 0}, .sides = 8});
}

void add_arm(Outfit& outfit, const Side& side) {
  const float x = joints[side.upper_arm].position.x;
  const LoftOptions limb{.position = {x, 0, 0}, .sides = 10};
  outfit.cloth.loft({{1.02F, 0.042F, 0.044F},
                     {1.1F, 0.049F, 0.05F},
                     {1.15F, 0.047F, 0.049F},
                     {1.2F, 0.05F, 0.053F},
                     {1.3F, 0.057F, 0.061F},
                     {1.43F, 0.056F, 0.06F}},
                    along(&Vec3::y, {{1.1F, side.forearm}, {1.2F, side.upper_arm}}), limb);
  outfit.steel.ball({0.088F, 0.08F, 0.092F}, rigid(side.upper_arm), {.position = {x, 1.425F, 0}});
  outfit.gold.loft({{1.36F, 0.05F, 0.055F}, {1.362F, 0.076F, 0.08F}, {1.385F, 0.082F, 0.086F}},
                   rigid(side.upper_arm), {.position = {x, 0, 0}});
  outfit.leather.loft({{0.88F, 0.03F, 0.036F},
                       {0.93F, 0.038F, 0.041F},
                       {1.05F, 0.057F, 0.059F},
                       {1.055F, 0.04F, 0.042F}},
                      along(&Vec3::y, {{0.88F, side.hand}, {0.93F, side.forearm}}), limb);
  const float fingers = side.sign > 0 ? 0.075F : 0.06F;  // The right hand is a fist.
  outfit.skin.ball({side.sign > 0 ? 0.03F : 0.042F, fingers, 0.05F}, rigid(side.hand),
                   {.position = {x, 0.905F - fingers, 0}, .sides = 10, .boxiness = 0.3F});
  outfit.skin.ball(
      {0.017F, 0.036F, 0.017F}, rigid(side.hand),
      {.position = {x - side.sign * 0.014F, 0.855F, 0.045F}, .turn = {-35, 0, 0}, .sides = 6});
}

void add_leg(Outfit& outfit, const Side& side) {
  const float x = joints[side.thigh].position.x;
  const LoftOptions limb{.position = {x, 0, 0}};
  outfit.cloth.loft({{0.36F, 0.055F, 0.058F},
                     {0.45F, 0.06F, 0.063F},
                     {0.51F, 0.063F, 0.067F},
                     {0.57F, 0.068F, 0.072F},
                     {0.72F, 0.083F, 0.089F},
                     {0.8F, 0.079F, 0.086F},
                     {0.92F, 0.04F, 0.045F}},
                    along(&Vec3::y, {{0.45F, side.shin}, {0.57F, side.thigh}}), limb);
  outfit.steel.ball({0.052F, 0.06F, 0.04F},
                    along(&Vec3::y, {{0.2F, side.shin}, {0.82F, side.thigh}}),
                    {.position = {x, 0.51F, 0.045F}, .sides = 10});
  outfit.leather.loft({{0.05F, 0.047F, 0.055F},
                       {0.14F, 0.046F, 0.052F},
                       {0.28F, 0.06F, 0.066F, -0.004F},
                       {0.35F, 0.063F, 0.068F, -0.004F},
                       {0.355F, 0.073F, 0.078F},
                       {0.41F, 0.076F, 0.081F},
                       {0.412F, 0.05F, 0.055F}},
                      along(&Vec3::y, {{0.06F, side.foot}, {0.14F, side.shin}}), limb);
  // The shoe lies on its side, so its rings run from heel to toe and -z is their height.
  outfit.leather.loft({{-0.072F, 0, 0, -0.04F},
                       {-0.058F, 0.04F, 0.042F, -0.042F},
                       {0.02F, 0.05F, 0.056F, -0.056F},
                       {0.1F, 0.055F, 0.038F, -0.038F},
                       {0.15F, 0.054F, 0.032F, -0.032F},
                       {0.195F, 0.038F, 0.024F, -0.026F},
                       {0.212F, 0, 0, -0.024F}},
                      along(&Vec3::z, {{0.1F, side.foot}, {0.15F, side.toe}}),
                      {.position = {x, 0, 0}, .turn = {90, 0, 0}, .sides = 8, .boxiness = 0.55F});
}

void add_sword(Outfit& outfit) {
  const Binding sword = rigid(sword_base);
  const Vec3 base = joints[sword_base].position;
  const float blade = rest_offset(sword_tip).z;
  outfit.steel.loft({{0, 0.009F, 0.034F},
                     {blade - 0.1F, 0.007F, 0.028F},
                     {blade - 0.004F, 0.0005F, 0.001F},
                     {blade, 0, 0}},
                    sword, {.position = base, .turn = {90, 0, 0}, .sides = 4, .faceted = true});
  outfit.leather.loft({{-0.17F, 0.015F, 0.017F}, {0, 0.015F, 0.017F}}, sword,
                      {.position = base, .turn = {90, 0, 0}, .sides = 6});
  outfit.gold.ball({0.019F, 0.1F, 0.017F}, sword, {.position = base, .sides = 8, .boxiness = 0.5F});
  outfit.gold.ball({0.024F, 0.026F, 0.026F}, sword,
                   {.position = base - Vec3{0, 0, 0.18F}, .sides = 8});
}

}  // namespace

std::vector<Vec3> blink_toward(float height, const Surface& eyes) {
  std::vector<Vec3> offsets;
  offsets.reserve(eyes.positions.size());
  for (const Vec3 point : eyes.positions) offsets.push_back({0, 0.88F * (height - point.y), 0});
  return offsets;
}

Body make_body() {
  Outfit outfit;
  Body body{.eyes = {"eyes", {0.01F, 0.012F, 0.02F}}};
  add_trunk(outfit);
  add_head(outfit);
  add_sword(outfit);
  for (const Side& side : sides) {
    add_arm(outfit, side);
    add_leg(outfit, side);
    body.eyes.ball({0.013F, 0.02F, 0.01F}, rigid(head),
                   {.position = {side.sign * 0.045F, eye_height, 0.121F}, .sides = 8});
  }
  body.blink = blink_toward(eye_height, body.eyes);
  constexpr float lip_height = eye_height - 0.075F;
  body.mouth = {"mouth", {0.12F, 0.02F, 0.02F}};
  body.mouth.ball({0.026F, 0.004F, 0.012F}, rigid(head),
                  {.position = {0, lip_height, 0.113F}, .sides = 8});
  for (const Vec3 point : body.mouth.positions)
    body.open.push_back({-0.25F * point.x, 3.5F * (point.y - lip_height), 0});
  body.surfaces = {outfit.skin,  outfit.tunic, outfit.cloth,  outfit.leather,
                   outfit.steel, outfit.gold,  outfit.feather};
  return body;
}

}  // namespace hero
