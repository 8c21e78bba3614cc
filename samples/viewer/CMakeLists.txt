# Built only on request, and only offered where its packages are installed.
find_package(PkgConfig REQUIRED)
pkg_check_modules(viewer_libraries QUIET IMPORTED_TARGET imgui sdl2 epoxy)
if(NOT viewer_libraries_FOUND)
  return()
endif()

animkiln_sources(sources)
add_executable(animkiln-view EXCLUDE_FROM_ALL ${sources})
animkiln_configure(animkiln-view)
target_link_libraries(animkiln-view PRIVATE animkiln_cli PkgConfig::viewer_libraries ${CMAKE_DL_LIBS})
if(NOT MSVC)
  target_compile_options(animkiln-view PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
