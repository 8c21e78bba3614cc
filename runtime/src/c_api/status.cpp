#include "runtime/src/c_api/calls.h"

namespace animkiln::detail::c_api {
namespace {

thread_local char last_error[1024];

}  // namespace

AkStatus fail(AkStatus status, std::string_view message) {
  last_error[message.copy(last_error, sizeof last_error - 1)] = '\0';
  return status;
}

}  // namespace animkiln::detail::c_api

const char* ak_last_error() { return animkiln::detail::c_api::last_error; }

int32_t ak_version() { return animkiln::linked_version(); }
