#include "cli/preview/source_clip.h"

#include <algorithm>

#include "cli/shell/failure.h"
#include "cli/shell/log.h"
#include "importers/bake/add_models.h"
#include "importers/process/takes.h"
#include "importers/read_model.h"

namespace animkiln::preview {
namespace {

using namespace importers;

/// The take whose name, as a bake would give it, is the longest that the clip's name ends with.
const source::Clip* find_take(const source::Model& model, const SourceChoice& choice,
                              std::string_view clip) {
  const AnimationsRequest entry;
  const source::Clip* found =
      model.clips.size() == 1 && choice.take.empty() ? model.clips.data() : nullptr;
  std::size_t longest = 0;
  for (const PickedTake& picked : TakePicker(entry).pick(model)) {
    const source::Clip& take = model.clips[picked.index];
    const bool fits = choice.take.empty() ? clip.ends_with(picked.name)
                                          : choice.take == picked.name || choice.take == take.name;
    if (!fits || picked.name.size() < longest) continue;
    found = &take;
    longest = picked.name.size();
  }
  return found;
}

[[noreturn]] void refuse(const std::string& file, const Diagnostics& diagnostics) {
  for (const Diagnostic& each : diagnostics.all()) {
    if (each.severity == Severity::error) cli::log_diagnostic(each);
  }
  cli::fail(file + ": cannot be shown as a source");
}

}  // namespace

Clip bake_source_clip(const SourceChoice& choice, const Clip& result) {
  InputFiles files;
  Diagnostics diagnostics;
  const std::optional<source::Model> model = read_model(choice.file, files, diagnostics);
  if (!model) refuse(choice.file, diagnostics);
  const source::Clip* take = find_take(*model, choice, result.name());
  if (take == nullptr) {
    cli::fail(choice.file + ": has no take \"" +
              (choice.take.empty() ? std::string(result.name()) : choice.take) +
              "\"; name one of its takes with --source-clip");
  }
  const TimeRange range{
      choice.start,
      std::max(std::min(choice.start + result.duration(), take->duration), choice.start)};
  const std::string name = model->name + " (source)";
  std::optional<PreparedModel> prepared = prepare_model(
      {.file = {choice.file},
       .tolerance_mm = {1},
       .clips = {{.name = name, .from = {{take->name}}, .range = {{range}}, .loop = result.loop()}},
       .skip_clips = {{"*"}}},
      files, diagnostics);
  if (!prepared) refuse(choice.file, diagnostics);
  BundleBuilder builder;
  add_models({&*prepared, 1}, {}, builder, diagnostics);
  return cli::take(cli::take(builder.finish(choice.file)).clip(name));
}

}  // namespace animkiln::preview
