find_package(PkgConfig REQUIRED)
pkg_check_modules(image_formats REQUIRED IMPORTED_TARGET stb cgif libwebp libwebpmux)

animkiln_sources(sources)
add_library(animkiln_preview OBJECT ${sources})
animkiln_configure(animkiln_preview)
animkiln_precompile(animkiln_preview <fmt/format.h>)
target_link_libraries(animkiln_preview
  PRIVATE animkiln::importers animkiln_importers_private PkgConfig::image_formats)
if(NOT MSVC)
  # Only the code that touches every pixel or vertex repays the time that optimising takes.
  target_compile_options(animkiln_preview PRIVATE $<$<CONFIG:Release>:-O1>)
  animkiln_sources(hot raster files)
  # g++ 12 crashes on a header that was precompiled at another level.
  set_source_files_properties(${hot} stage/draw.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
endif()
