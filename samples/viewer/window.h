#pragma once

#include <string>

struct SDL_Window;

namespace viewer {

/// An SDL window with an OpenGL 3.3 context and Dear ImGui.
class Window {
 public:
  /// Throws if there is no display, or it lacks that OpenGL.
  explicit Window(const std::string& title);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Takes in the input. False once the user has closed the window.
  bool begin_frame();
  /// Draws the panels, and shows the picture.
  void end_frame();

 private:
  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace viewer
