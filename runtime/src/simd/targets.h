#pragma once

// Include this before any of Highway's headers. It leaves out the targets whose vectors have no
// fixed size, which cannot be members of a struct; Arm uses NEON instead. It also leaves out the
// variants that would add build time and no speed.
#include <hwy/detect_compiler_arch.h>

#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#elif HWY_ARCH_ARM
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#else
#define HWY_DISABLED_TARGETS HWY_RVV
#endif

// Every 64-bit Arm processor has NEON, so there is nothing to choose at run time. Choosing would
// also give the kernels a target attribute that g++ leaves off a struct's implicit constructor,
// which then cannot inline a vector's. This is the one switch for it that Highway 1.0 has.
#if HWY_ARCH_ARM_A64 && !defined(TOOLCHAIN_MISS_SYS_AUXV_H)
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
