find_package(ZLIB REQUIRED)
find_package(assimp CONFIG REQUIRED)
find_package(draco CONFIG QUIET)
find_package(fmt CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
# Debian's CMake package for it fails if a game has found it too.
find_path(utf8cpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(stb_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# What the private headers need, for the command and the tests that include them.
add_library(animkiln_importers_private INTERFACE)
target_include_directories(animkiln_importers_private INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(animkiln_importers_private INTERFACE
  animkiln_schemas fmt::fmt glm::glm nlohmann_json::nlohmann_json)

animkiln_sources(sources)
add_library(animkiln_importers STATIC ${sources})
add_library(animkiln::importers ALIAS animkiln_importers)
animkiln_configure(animkiln_importers)
animkiln_precompile(animkiln_importers
  <flatbuffers/flatbuffers.h> <fmt/core.h> <glm/gtc/quaternion.hpp> <glm/mat4x4.hpp>)
animkiln_unity(animkiln_importers)
set_target_properties(animkiln_importers PROPERTIES EXPORT_NAME importers)
target_include_directories(animkiln_importers
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(animkiln_importers
  PUBLIC animkiln::runtime
  PRIVATE $<BUILD_INTERFACE:animkiln_importers_private> assimp::assimp fmt::fmt
          hwy::hwy meshoptimizer::meshoptimizer pugixml::pugixml ZLIB::ZLIB)
target_include_directories(animkiln_importers SYSTEM PRIVATE ${utf8cpp_INCLUDE_DIR} ${stb_INCLUDE_DIR})
# Without Draco, a mesh that it compressed is left out with a warning.
if(TARGET draco::draco)
  target_link_libraries(animkiln_importers PRIVATE draco::draco)
  set_source_files_properties(gltf/draco.cpp PROPERTIES COMPILE_DEFINITIONS ANIMKILN_DRACO)
endif()
if(NOT MSVC)
  # Readers gain nothing from -O3 and take far longer to compile with it.
  target_compile_options(animkiln_importers PRIVATE $<$<CONFIG:Release>:-O2>)
endif()
if(NOT MSVC AND NOT PROJECT_IS_TOP_LEVEL)
  # A game's debug build should not wait for an unoptimised compressor.
  animkiln_sources(compressor compress)
  set_property(SOURCE ${compressor} APPEND PROPERTY COMPILE_OPTIONS -O2)
  set_property(SOURCE ${compressor} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()
