find_package(PkgConfig REQUIRED)
pkg_check_modules(image_formats REQUIRED IMPORTED_TARGET stb cgif libwebp libwebpmux pangoft2)

# The pictures and the viewer sample stage an asset in the same way, on the public API alone.
set(stage ${PROJECT_SOURCE_DIR}/samples/viewer/stage)

# Only the code that touches every pixel or vertex repays the time that optimising takes.
animkiln_sources(hot raster files)
animkiln_sources(sources . ${stage})
list(FILTER sources EXCLUDE REGEX "/preview/[./]*(raster|files)/|/stage/(bitmap|camera|draw|framing|srgb)\\.cpp$")
add_library(animkiln_raster OBJECT
  ${hot} ${stage}/bitmap.cpp ${stage}/camera.cpp ${stage}/draw.cpp ${stage}/framing.cpp ${stage}/srgb.cpp)
add_library(animkiln_preview OBJECT ${sources})
foreach(target IN ITEMS animkiln_raster animkiln_preview)
  animkiln_configure(${target})
  animkiln_unity(${target})
  target_link_libraries(${target}
    PRIVATE animkiln::importers animkiln_importers_private PkgConfig::image_formats)
endforeach()
if(NOT MSVC)
  target_compile_options(animkiln_preview PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
