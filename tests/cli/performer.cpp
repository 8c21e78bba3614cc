#include "tests/cli/performer.h"

#include "tests/support/allocations.h"

namespace animkiln::test {

Bundle bake_with_samples(const std::string& definitions) {
  const Project project;
  project.write("game.json", definitions);
  project.ok("cp " + source_path("samples/assets") + "/* . && animkiln bake game.json -o game.akb");
  return must(Bundle::load(project.path("game.akb")));
}

void check_resumes(Performer& performer) {
  Performer copy(performer.bundle, std::string(performer.model.name()).c_str(),
                 performer.transform());
  must(load_character(copy.world, copy.entity,
                      must(save_character(performer.world, performer.entity))));
  std::vector<std::byte> snapshot;
  performer.world.save(snapshot);
  performer.run(0.7, 30);
  const std::vector<Matrix> pose = performer.pose();
  const Transform place = performer.transform();
  copy.run(0.7, 30);
  must(performer.world.restore(snapshot));
  performer.run(0.7, 30);
  for (Performer* each : {&copy, &performer}) {
    CHECK(each->pose() == pose);
    CHECK(each->transform() == place);
  }
  const std::size_t allocations = allocation_count();
  performer.run(0.5, 30);
  CHECK(allocation_count() == allocations);
}

}  // namespace animkiln::test
