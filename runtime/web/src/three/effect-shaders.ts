// The inputs are a particle, as the runtime writes it. `position` is a corner, from -1 to 1.
export const particleVertex = `
attribute vec4 centerSize, velocityRotation, tint;
attribute float frame;
uniform int billboard;
uniform float stretch;
uniform vec2 cells;
varying vec4 vTint;
varying vec2 vPlace, vTexel;

void main() {
  mat3 plane = billboard == 2 ? mat3(modelViewMatrix) : mat3(1.0);
  vec2 size = centerSize.ww;
  vec2 turn = vec2(cos(velocityRotation.w), sin(velocityRotation.w));
  vec2 seen = (mat3(modelViewMatrix) * velocityRotation.xyz).xy;
  if (billboard == 1 && length(seen) > 1e-6) {
    turn = normalize(seen);
    size.x += length(seen) * stretch;
  }
  vec3 corner = plane * vec3(mat2(turn, -turn.y, turn.x) * (position.xy * size / 2.0), 0);
  vTint = tint;
  vPlace = position.xy;
  vTexel = (vec2(mod(frame, cells.x), floor(frame / cells.x)) + 0.5 + position.xy * vec2(0.5, -0.5)) / cells;
  gl_Position = projectionMatrix * (modelViewMatrix * vec4(centerSize.xyz, 1) + vec4(corner, 0));
}`;

export const trailVertex = `
attribute vec4 tint;
varying vec4 vTint;
varying vec2 vPlace, vTexel;

void main() {
  vTint = tint;
  vPlace = vec2(0, uv.y * 2.0 - 1.0);
  vTexel = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
}`;

// Without an image, a soft blob stands in for it.
export const effectFragment = `
uniform sampler2D sheet;
uniform bool textured;
varying vec4 vTint;
varying vec2 vPlace, vTexel;

void main() {
  gl_FragColor = vTint * (textured ? texture2D(sheet, vTexel) : vec4(1, 1, 1, smoothstep(0.0, 1.0, 1.0 - dot(vPlace, vPlace))));
  #include <colorspace_fragment>
}`;
