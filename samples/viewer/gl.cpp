#include "gl.h"

#include <stdexcept>
#include <string>

namespace viewer {

void attribute(GLuint location, GLint count, std::size_t stride, std::size_t offset, GLenum type) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(
      location, count, type, GL_FALSE, static_cast<GLsizei>(stride),
      reinterpret_cast<const void*>(offset));  // NOLINT(performance-no-int-to-ptr)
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
