#pragma once

#include <animkiln/math.h>
#include <animkiln/mesh.h>
#include <epoxy/gl.h>

#include <cstddef>
#include <span>

#include "stage/bitmap.h"

// The few OpenGL objects that the renderer needs, each freed with its owner.
namespace viewer {

class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

 protected:
  Object() = default;
  ~Object() = default;
  GLuint id_ = 0;
};

class Buffer : Object {
 public:
  explicit Buffer(GLenum target = GL_ARRAY_BUFFER) : target_(target) { glGenBuffers(1, &id_); }
  ~Buffer() { glDeleteBuffers(1, &id_); }

  GLuint id() const { return id_; }
  /// Leaves it bound.
  template <class T>
  void upload(std::span<const T> values, GLenum usage = GL_STREAM_DRAW) const {
    glBindBuffer(target_, id_);
    glBufferData(target_, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), usage);
  }

 private:
  GLenum target_;
};

class VertexArray : Object {
 public:
  VertexArray() { glGenVertexArrays(1, &id_); }
  ~VertexArray() { glDeleteVertexArrays(1, &id_); }

  void bind() const { glBindVertexArray(id_); }
};

/// Feeds a float input of the bound vertex array from the bound buffer.
void attribute(GLuint location, GLint count, std::size_t stride, std::size_t offset = 0,
               GLenum type = GL_FLOAT, bool normalised = false);

/// Sends one of a mesh's attributes as the bundle holds it, and feeds an input of the bound vertex
/// array from it. Does nothing if the mesh lacks it.
void attribute(GLuint location, const Buffer& buffer, const animkiln::MeshStream& stream);
GLenum number_type(animkiln::NumberFormat format);

class Texture : Object {
 public:
  explicit Texture(const animkiln::preview::Bitmap& bitmap);
  ~Texture() { glDeleteTextures(1, &id_); }

  /// To the active unit.
  void bind(const animkiln::MeshTexture& how) const;
};

/// Matrices that a shader reads as a `samplerBuffer`, three texels to each.
class MatrixTexture : Object {
 public:
  MatrixTexture() { glGenTextures(1, &id_); }
  ~MatrixTexture() { glDeleteTextures(1, &id_); }

  /// Leaves it bound.
  void upload(std::span<const animkiln::Matrix> matrices) const;

 private:
  Buffer buffer_{GL_TEXTURE_BUFFER};
};

class Program : Object {
 public:
  /// Each source follows `common`. Throws with the driver's message if they do not compile.
  Program(const char* common, const char* vertex, const char* fragment);
  ~Program() { glDeleteProgram(id_); }

  void use() const { glUseProgram(id_); }
  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, float value) const { glUniform1f(find(name), value); }
  void set(const char* name, animkiln::Vec3 v) const { glUniform3f(find(name), v.x, v.y, v.z); }
  void set(const char* name, animkiln::Vec2 v) const { glUniform2f(find(name), v.x, v.y); }
  void set(const char* name, animkiln::Color c) const {
    glUniform4f(find(name), c.r, c.g, c.b, c.a);
  }

 private:
  GLint find(const char* name) const { return glGetUniformLocation(id_, name); }
};

}  // namespace viewer
