#pragma once

namespace viewer::shaders {

inline constexpr const char* common = R"(#version 330 core
uniform vec3 eye, right, up, forward;
uniform vec3 lens;  // the zoom across and upward, and the near plane
uniform sampler2D sheet;
uniform bool textured;

vec4 project(vec3 point) {
  vec3 offset = point - eye;
  float depth = dot(offset, forward);
  return vec4(dot(offset, right) * lens.x, dot(offset, up) * lens.y, depth - 2.0 * lens.z, depth);
}

vec4 to_screen(vec3 linear, float alpha) {
  return vec4(pow(max(linear, 0.0), vec3(1.0 / 2.2)), alpha);
}
)";

// An animkiln::Matrix is three rows of four, so it is read as it lies and applied on the right.
inline constexpr const char* mesh_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 bones;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec2 uv;
layout(location = 5) in vec4 color;
uniform samplerBuffer palette;
uniform int bone_count, first_instance;
uniform vec3 position_scale, position_offset;  // as in animkiln::MeshStream
uniform vec2 uv_origin, uv_across, uv_down;
out vec3 world_normal;
out vec2 texel;
out vec4 tint;

mat3x4 bone(float index) {
  int row = 3 * ((first_instance + gl_InstanceID) * bone_count + int(index));
  return mat3x4(texelFetch(palette, row), texelFetch(palette, row + 1), texelFetch(palette, row + 2));
}

void main() {
  vec4 share = weights / dot(weights, vec4(1.0));
  mat3x4 skin = bone(bones.x) * share.x + bone(bones.y) * share.y +
                bone(bones.z) * share.z + bone(bones.w) * share.w;
  world_normal = vec4(normal, 0.0) * skin;
  gl_Position = project(vec4(position * position_scale + position_offset, 1.0) * skin);
  texel = uv_origin + uv.x * uv_across + uv.y * uv_down;
  tint = color;
}
)";

inline constexpr const char* mesh_fragment = R"(
uniform vec4 albedo;
uniform float cutoff;
in vec3 world_normal;
in vec2 texel;
in vec4 tint;
out vec4 pixel;

void main() {
  vec4 color = albedo * tint * (textured ? texture(sheet, texel) : vec4(1.0));
  if (color.a < cutoff) discard;
  vec3 normal = normalize(world_normal);
  float sun = max(dot(normal, normalize(vec3(0.0, 1.0, 0.0) - 0.6 * forward - 0.5 * right)), 0.0);
  float fill = 0.16 + 0.05 * normal.y + 0.16 * abs(dot(normal, forward));
  pixel = to_screen(color.rgb * (fill + vec3(0.84, 0.78, 0.68) * sun), 1.0);
}
)";

// The inputs are an animkiln::ParticleInstance; the corner comes from the vertex's number.
inline constexpr const char* particle_vertex = R"(
layout(location = 0) in vec4 position_size;
layout(location = 1) in vec4 velocity_rotation;
layout(location = 2) in vec4 color;
layout(location = 3) in float frame;
uniform vec2 cells;
uniform int billboard;  // an animkiln::Billboard: camera, velocity or off
uniform float stretch;
out vec4 tint;
out vec2 place, texel;

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  texel = (vec2(mod(frame, cells.x), floor(frame / cells.x)) + 0.5 + place * vec2(0.5, -0.5)) / cells;
  vec3 x = billboard == 2 ? vec3(1.0, 0.0, 0.0) : right;
  vec3 y = billboard == 2 ? vec3(0.0, 1.0, 0.0) : up;
  vec2 size = position_size.ww;
  vec2 turn = vec2(cos(velocity_rotation.w), sin(velocity_rotation.w));
  vec2 seen = vec2(dot(velocity_rotation.xyz, x), dot(velocity_rotation.xyz, y));
  if (billboard == 1 && length(seen) > 1e-6) {
    turn = normalize(seen);
    size.x += length(seen) * stretch;
  }
  vec2 corner = mat2(turn, -turn.y, turn.x) * (place * size / 2.0);
  tint = color;
  gl_Position = project(position_size.xyz + x * corner.x + y * corner.y);
}
)";

// The inputs are an animkiln::EffectVertex.
inline constexpr const char* strip_vertex = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
out vec4 tint;
out vec2 place, texel;

void main() {
  tint = color;
  texel = uv;
  place = vec2(0.0, uv.y * 2.0 - 1.0);
  gl_Position = project(position);
}
)";

// Without an image, a soft blob stands in for it.
inline constexpr const char* soft_fragment = R"(
in vec4 tint;
in vec2 place, texel;
out vec4 pixel;

void main() {
  vec4 blob = vec4(1.0, 1.0, 1.0, smoothstep(0.0, 1.0, 1.0 - dot(place, place)));
  vec4 color = tint * (textured ? texture(sheet, texel) : blob);
  pixel = to_screen(color.rgb, color.a);
}
)";

}  // namespace viewer::shaders
