# Part of the runtime's tests, so that every platform plays bundles that were baked on x86.
target_sources(animkiln-runtime-tests PRIVATE golden_test.cpp playback_trace.cpp struct_sizes.cpp)

find_program(ANIMKILN_FLATC flatc REQUIRED)
file(GLOB frozen_schemas CONFIGURE_DEPENDS v*/schemas/*.fbs)
add_test(NAME schemas
  COMMAND ${CMAKE_COMMAND} -DFLATC=${ANIMKILN_FLATC}
          "-DFROZEN=${frozen_schemas}" -DCURRENT=${PROJECT_SOURCE_DIR}/schemas
          -P ${CMAKE_CURRENT_SOURCE_DIR}/conform.cmake)
