#include "runtime/src/host/misuse.h"

#include <string>

namespace animkiln {
namespace {

MisuseCallback misuse_callback = nullptr;
void* misuse_context = nullptr;

}  // namespace

void set_misuse_callback(MisuseCallback callback, void* context) {
  misuse_callback = callback;
  misuse_context = context;
}

namespace detail {

bool reports_misuse() { return misuse_callback != nullptr; }

void report_misuse(Misuse kind, std::string_view call, std::string_view cause) {
  if (!reports_misuse()) return;
  misuse_callback(misuse_context, kind, std::string(call).append(": ").append(cause));
}

void report_stale_entity(Entity entity, std::string_view call) {
  if (!reports_misuse()) return;
  report_misuse(Misuse::stale_entity, call,
                entity ? "entity " + std::to_string(entity.index) + " has been destroyed"
                       : "the handle names no entity");
}

void report_missing(const Registry& registry, Entity entity, std::string_view call,
                    std::string_view what) {
  if (!reports_misuse() || !expect_alive(registry, entity, call)) return;
  report_misuse(Misuse::missing_component, call,
                ("entity " + std::to_string(entity.index) + " has no ").append(what));
}

void report_missing_component(const Registry& registry, Entity entity, const TypeId& type) {
  report_missing(registry, entity, "get", type.name);
}

}  // namespace detail
}  // namespace animkiln
