#pragma once

#include <animkiln/asset.h>

namespace animkiln::detail {

/// Looks an asset up as whatever it is. A kind that a later release added passes unread.
/// Defined with the list of kinds, in `systems/asset_kinds.cpp`.
Result<> check_asset(const Asset& asset);

}  // namespace animkiln::detail
