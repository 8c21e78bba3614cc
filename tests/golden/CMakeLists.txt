# Part of the runtime's tests, so that every platform plays bundles that were baked on x86.
target_sources(animkiln-runtime-tests PRIVATE c_api_layout.cpp golden_test.cpp playback_trace.cpp struct_sizes.cpp)

find_program(ANIMKILN_FLATC flatc REQUIRED)
file(GLOB frozen_schemas CONFIGURE_DEPENDS v*/schemas/*.fbs)
add_test(NAME schemas
  COMMAND ${CMAKE_COMMAND} -DFLATC=${ANIMKILN_FLATC}
          "-DFROZEN=${frozen_schemas}" -DCURRENT=${PROJECT_SOURCE_DIR}/schemas
          -P ${CMAKE_CURRENT_SOURCE_DIR}/conform.cmake)

# v1/programs.tar.xz has the first release's README, manual and samples, less the viewer, which used
# private headers. A library built with sanitizers cannot be linked into them.
if(ANIMKILN_INSTALL AND ANIMKILN_TOOLS AND UNIX AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME released-programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_released_programs.sh
           ${CMAKE_CURRENT_SOURCE_DIR}/v1/programs.tar.xz ${PROJECT_BINARY_DIR})
  set_tests_properties(released-programs PROPERTIES RESOURCE_LOCK install
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CC=${CMAKE_C_COMPILER}")
endif()
