#pragma once

// `ANIMKILN_API` marks what the shared library exports. On Windows, a program that links the DLL
// defines `ANIMKILN_SHARED`, as the CMake target does.
#if defined(_WIN32)
#if defined(ANIMKILN_BUILDING_SHARED)
#define ANIMKILN_API __declspec(dllexport)
#elif defined(ANIMKILN_SHARED)
#define ANIMKILN_API __declspec(dllimport)
#else
#define ANIMKILN_API
#endif
#define ANIMKILN_LOCAL
#else
#define ANIMKILN_API __attribute__((visibility("default")))
#define ANIMKILN_LOCAL __attribute__((visibility("hidden")))
#endif
