#include <animkiln/version.h>

int animkiln::linked_version() { return ANIMKILN_VERSION_NUMBER; }
