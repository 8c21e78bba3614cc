# Settings for the project's own targets. None of them reaches a project that uses animkiln.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_program(ANIMKILN_CCACHE ccache)
  if(ANIMKILN_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base folder, every checkout shares one cache. The sloppiness and the flags are what
    # ccache needs for precompiled headers.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_SLOPPINESS=pch_defines,time_macros ${ANIMKILN_CCACHE})
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>
                        "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
endif()

# Floating point stays uncontracted, so that every compiler and processor gives the same bits.
function(animkiln_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /fp:precise)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
      -ffp-contract=off -fno-math-errno $<$<BOOL:${ANIMKILN_WERROR}>:-Werror>)
    # Clang 19 reports what libstdc++ 12 itself does inside std::stable_sort.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
endfunction()

# Precompiles the standard headers that most files use, and the libraries' headers given. The
# project's own are left out, so that editing one rebuilds only what includes it.
function(animkiln_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <cmath> <functional> <map> <memory> <optional> <set> <span> <string>
    <string_view> <unordered_map> <vector> ${ARGN})
endfunction()

# Compiles each folder of a target as one file, so names in unnamed namespaces must differ within a
# folder. Highway includes a kernel's file once for each instruction set, so those stay apart.
function(animkiln_unity target)
  if(NOT ANIMKILN_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    file(STRINGS ${source} apart REGEX "^#define [A-Z_]+(_TARGET_INCLUDE|_IMPLEMENTATION|_INLINE_ALL)|<windows.h>")
    if(NOT apart)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  # Inside a unity file, g++ takes every source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Lists the sources below the current folder, or below the folders given.
function(animkiln_sources variable)
  set(folders ${ARGN})
  if(NOT folders)
    set(folders .)
  endif()
  list(TRANSFORM folders APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
