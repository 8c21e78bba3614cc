#include "gl.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace viewer {

void attribute(GLuint location, GLint count, std::size_t stride, std::size_t offset, GLenum type,
               bool normalised) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(
      location, count, type, normalised ? GL_TRUE : GL_FALSE, static_cast<GLsizei>(stride),
      reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
}

GLenum number_type(animkiln::NumberFormat format) {
  using enum animkiln::NumberFormat;
  switch (format) {
    case uint32:
      return GL_UNSIGNED_INT;
    case uint16:
    case unorm16:
      return GL_UNSIGNED_SHORT;
    case uint8:
    case unorm8:
      return GL_UNSIGNED_BYTE;
    case snorm8:
      return GL_BYTE;
    default:
      return GL_FLOAT;
  }
}

void attribute(GLuint location, const Buffer& buffer, const animkiln::MeshStream& stream) {
  if (stream.count == 0) return;
  buffer.upload(stream.bytes, GL_STATIC_DRAW);
  // Influences come heaviest first, so a shader that reads only four gets the best four.
  attribute(location, static_cast<GLint>(std::min<std::size_t>(stream.components, 4)),
            stream.stride, 0, number_type(stream.format),
            stream.format >= animkiln::NumberFormat::unorm16);
}

Texture::Texture(const animkiln::preview::Bitmap& bitmap) {
  glGenTextures(1, &id_);
  glBindTexture(GL_TEXTURE_2D, id_);
  GLint number = 0;
  for (const auto& [width, height, texels] : bitmap.levels())
    glTexImage2D(GL_TEXTURE_2D, number++, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, texels.data());
}

void Texture::bind(const animkiln::MeshTexture& how) const {
  const auto wrap = [](animkiln::TextureWrap mode) {
    using enum animkiln::TextureWrap;
    return mode == clamp ? GL_CLAMP_TO_EDGE : mode == mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
  };
  glBindTexture(GL_TEXTURE_2D, id_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap(how.wrap_u));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap(how.wrap_v));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, how.nearest ? GL_NEAREST : GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void MatrixTexture::upload(std::span<const animkiln::Matrix> matrices) const {
  buffer_.upload(matrices);
  glBindTexture(GL_TEXTURE_BUFFER, id_);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer_.id());
}

Program::Program(const char* common, const char* vertex, const char* fragment) {
  id_ = glCreateProgram();
  std::string log;
  char message[1024] = {};
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const char* sources[] = {common, stage == GL_VERTEX_SHADER ? vertex : fragment};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, sources, nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, sizeof message, nullptr, message);
    log += message;
    glAttachShader(id_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(id_);
  GLint linked = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(id_, sizeof message, nullptr, message);
  if (linked == GL_FALSE) throw std::runtime_error("a shader does not compile: " + log + message);
}

}  // namespace viewer
