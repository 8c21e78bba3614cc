#pragma once

#include <animkiln/bundle.h>

namespace animkiln::detail {

/// Opens each asset as whatever it is. A kind that a later release added passes unread.
Result<> check_assets(const Bundle& bundle);

}  // namespace animkiln::detail
