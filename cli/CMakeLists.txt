find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_subdirectory(preview)

# Everything but main, so that tests can link it.
animkiln_sources(sources)
list(FILTER sources EXCLUDE REGEX "/cli/[./]*(main\\.cpp$|preview/)")
add_library(animkiln_cli STATIC ${sources})
animkiln_configure(animkiln_cli)
animkiln_precompile(animkiln_cli <fmt/format.h>)
animkiln_unity(animkiln_cli)
target_link_libraries(animkiln_cli
  PUBLIC animkiln::importers animkiln_importers_private
  PRIVATE animkiln_preview animkiln_raster CLI11::CLI11 spdlog::spdlog)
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
