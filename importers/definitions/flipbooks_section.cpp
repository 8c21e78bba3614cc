#include <animkiln/flipbook.h>

#include "importers/definitions/sections.h"
#include "importers/definitions/values.h"

namespace animkiln::importers::definitions {
namespace {

FlipbookDesc read_flipbook(Context& context, const Field& entry) {
  const int errors = entry.error_count();
  Object object(entry);
  FlipbookDesc flipbook;
  flipbook.columns = object["columns"].whole(1, 1, max_sheet_side);
  flipbook.rows = object["rows"].whole(1, 1, max_sheet_side);
  const std::uint32_t last_cell =
      entry.error_count() == errors ? flipbook.columns * flipbook.rows - 1 : UINT32_MAX;
  const Field frames = object["frames"];
  for (const Field frame : frames.items()) flipbook.frames.push_back(frame.whole(0, 0, last_cell));
  if (!frames) context.expand(std::size_t{flipbook.columns} * flipbook.rows, entry);
  if (frames.is_list() && frames.size() == 0) {
    frames.error("out-of-range", "this flipbook has no frames",
                 "List some, or leave \"frames\" out to show every cell.");
  }
  const Field fps = object["fps"];
  flipbook.fps = fps.number(flipbook.fps);
  if (flipbook.fps > 0)
    flipbook.fps = fps.number(flipbook.fps, {min_flipbook_fps, max_flipbook_fps});
  flipbook.loop = read_loop(object["loop"]);
  return flipbook;
}

}  // namespace

Section flipbooks_section() {
  return make_section<read_flipbook>("flipbooks", "flipbook", {.playable = true});
}

}  // namespace animkiln::importers::definitions
