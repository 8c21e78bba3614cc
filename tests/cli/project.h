#pragma once

#include <string>
#include <vector>

#include "tests/cli/program.h"
#include "tests/support/paths.h"

namespace animkiln::test {

/// A clip that raises the joint "root" steadily from the ground.
struct Lift {
  std::string name;
  float metres = 1;
  float seconds = 1;
};

/// A folder in which a test runs the program, as a user would.
class Project : public ScratchFolder {
 public:
  /// Writes `<stem>.gltf` and `<stem>.bin`: the joint "root", with `tip` 1 m above it.
  void write_rig(const std::string& stem, const std::vector<Lift>& clips,
                 const std::string& tip = "tip") const;
  /// Writes `hero.glb` and `hero.json`, the sample character.
  void write_hero() const;

  Run run(const std::string& line) const { return run_shell(line, path()); }
  /// The output of a line that must succeed.
  std::string ok(const std::string& line) const;
  std::string read(const std::string& relative) const { return read_file(path(relative)); }
};

/// Starts with `rig.gltf`, which has three clips.
struct RigProject : Project {
  RigProject() { write_rig("rig", {{"rise", 1}, {"hop", 0.5F}, {"leap", 2, 3}}); }
};

/// The numbers that follow the first `"key":` in a JSON text, alone or in a list.
std::vector<double> numbers_after(const std::string& json, const std::string& key);

/// A text from the first `mark` on.
std::string from(const std::string& text, const std::string& mark);

}  // namespace animkiln::test
