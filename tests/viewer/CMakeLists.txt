# It needs a display, so `./dev test-view` builds and runs it, and ctest does not.
pkg_check_modules(virtual_input QUIET IMPORTED_TARGET x11 xtst)
if(NOT TARGET animkiln-view OR NOT virtual_input_FOUND)
  return()
endif()

add_executable(animkiln-viewer-tests EXCLUDE_FROM_ALL viewer_test.cpp ../cli/pictures.cpp ../cli/program.cpp)
animkiln_configure_test(animkiln-viewer-tests)
target_link_libraries(animkiln-viewer-tests PRIVATE
  animkiln_test_support animkiln_cli PkgConfig::image_decoders PkgConfig::virtual_input)
add_dependencies(animkiln-viewer-tests animkiln animkiln-view)
