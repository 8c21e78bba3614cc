# Generated headers are tied to their flatc, so they are made at build time and never installed.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers Flatbuffers flatbuffers)
endif()
if(TARGET flatbuffers::flatc AND NOT CMAKE_CROSSCOMPILING)
  set(flatc flatbuffers::flatc)
else()
  find_program(ANIMKILN_FLATC flatc REQUIRED)
  set(flatc ${ANIMKILN_FLATC})
endif()

file(GLOB schemas CONFIGURE_DEPENDS *.fbs)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}_generated.h)
  file(STRINGS ${schema} included REGEX "^include ")
  list(TRANSFORM included REPLACE "^include \"([^\"]+)\".*" "${CMAKE_CURRENT_SOURCE_DIR}/\\1")
  add_custom_command(OUTPUT ${header}
    COMMAND ${flatc} --cpp --scoped-enums -o ${CMAKE_CURRENT_BINARY_DIR} ${schema}
    DEPENDS ${schema} ${included} VERBATIM)
  list(APPEND headers ${header})
endforeach()

find_path(ANIMKILN_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED
          HINTS ${FlatBuffers_DIR}/../../../include ${FlatBuffers_DIR}/../../include)
find_path(ANIMKILN_XXHASH_INCLUDE xxhash.h REQUIRED)

# All that reading and writing a bundle needs is in headers.
add_library(animkiln_schemas INTERFACE ${headers})
target_include_directories(animkiln_schemas SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR} ${ANIMKILN_FLATBUFFERS_INCLUDE} ${ANIMKILN_XXHASH_INCLUDE})
