find_package(doctest CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)

# Tests spend their time in the code under test, so they are compiled for a quick build.
function(animkiln_configure_test target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -O0 -ffp-contract=off)
  target_compile_definitions(${target} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC animkiln::runtime animkiln_schemas doctest::doctest hwy::hwy)
endfunction()

animkiln_sources(sources support)
add_library(animkiln_test_support OBJECT ${sources})
animkiln_configure_test(animkiln_test_support)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "ANIMKILN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";ANIMKILN_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# Builds the tests in a folder as `animkiln-<folder>-tests`, linked with the libraries given.
function(animkiln_add_tests folder)
  set(target animkiln-${folder}-tests)
  animkiln_sources(sources ${folder})
  add_executable(${target} ${sources})
  animkiln_configure_test(${target})
  animkiln_precompile(${target} <doctest/doctest.h> <ostream> <animkiln/animkiln.h>)
  animkiln_unity(${target})
  target_link_libraries(${target} PRIVATE animkiln_test_support ${ARGN})
  add_test(NAME ${folder} COMMAND ${target})
endfunction()

animkiln_add_tests(runtime)
# It must be the first to include the public headers.
set_source_files_properties(runtime/windows_macros_test.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
# It must choose the SIMD targets before any neighbour includes Highway.
set_source_files_properties(runtime/graph/search_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(runtime/host/designated_test.cpp PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra;-Werror")
add_subdirectory(golden)
add_subdirectory(linking)
if(ANIMKILN_TOOLS)
  find_package(ZLIB REQUIRED)
  animkiln_add_tests(importers animkiln::importers animkiln_importers_private ZLIB::ZLIB)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(image_decoders REQUIRED IMPORTED_TARGET stb libwebpdemux)
  animkiln_add_tests(cli animkiln_cli PkgConfig::image_decoders)
  target_sources(animkiln-cli-tests PRIVATE importers/gltf/fixture.cpp importers/fbx/fbx_file.cpp)
  target_link_libraries(animkiln-cli-tests PRIVATE ZLIB::ZLIB)
  add_dependencies(animkiln-cli-tests animkiln)
  add_subdirectory(bench)
  add_subdirectory(docs)
  add_subdirectory(fuzz)
  add_subdirectory(package)
  add_subdirectory(viewer)
endif()
