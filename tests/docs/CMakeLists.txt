# The manual's C++ examples must compile, and one may include the sample character's names.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT examples.cpp
  COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" -DOUTPUT=examples.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/gather_examples.cmake
  DEPENDS ${pages} gather_examples.cmake VERBATIM)
add_library(animkiln_docs_examples OBJECT ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
target_link_libraries(animkiln_docs_examples PRIVATE animkiln::importers)
target_compile_options(animkiln_docs_examples PRIVATE -O0)
animkiln_bake(animkiln_docs_examples INPUTS ${PROJECT_SOURCE_DIR}/samples/assets/hero.json
              OUTPUT hero.akb HEADER hero_names.h OPTIONS --quiet)
