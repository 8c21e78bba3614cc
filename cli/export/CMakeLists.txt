find_package(PkgConfig REQUIRED)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

animkiln_sources(sources)
add_library(animkiln_export OBJECT ${sources})
animkiln_configure(animkiln_export)
animkiln_unity(animkiln_export)
target_link_libraries(animkiln_export
  PRIVATE animkiln::importers animkiln_importers_private PkgConfig::tinygltf)
if(NOT MSVC)
  target_compile_options(animkiln_export PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
