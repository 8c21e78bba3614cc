find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers Flatbuffers flatbuffers)

add_subdirectory(export)
add_subdirectory(preview)

# The schemas as data, which `diff` walks.
file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/*.fbs)
set(asset_tables ${CMAKE_CURRENT_BINARY_DIR}/asset_tables_bfbs_generated.h)
add_custom_command(OUTPUT ${asset_tables}
  COMMAND flatbuffers::flatc --cpp --binary --schema --bfbs-gen-embed -I ${PROJECT_SOURCE_DIR}/schemas
          -o ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/inspect/asset_tables.fbs
  DEPENDS ${schemas} inspect/asset_tables.fbs VERBATIM)

# Everything but main, so that tests can link it.
animkiln_sources(sources)
list(FILTER sources EXCLUDE REGEX "/cli/[./]*(main\\.cpp$|export/|preview/)")
add_library(animkiln_cli STATIC ${sources})
animkiln_configure(animkiln_cli)
animkiln_precompile(animkiln_cli <fmt/format.h>)
animkiln_unity(animkiln_cli)
add_custom_target(animkiln_asset_tables DEPENDS ${asset_tables})
add_dependencies(animkiln_cli animkiln_asset_tables)
target_link_libraries(animkiln_cli
  PUBLIC animkiln::importers animkiln_importers_private
  PRIVATE animkiln_export animkiln_preview animkiln_raster CLI11::CLI11 flatbuffers::flatbuffers
          spdlog::spdlog)
set_source_files_properties(shell/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMKILN_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # The work is done in the libraries, so a quick build is worth more here. Not -O0, though: the
  # linker would give these copies of std::string and its like to the libraries too.
  target_compile_options(animkiln_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

add_executable(animkiln main.cpp)
add_executable(animkiln::animkiln ALIAS animkiln)
animkiln_configure(animkiln)
target_link_libraries(animkiln PRIVATE animkiln_cli)
