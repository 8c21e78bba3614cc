# The C API as one WebAssembly module. `./dev web` builds it, and the package round it.
cmake_minimum_required(VERSION 3.25)
project(animkiln_web CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
option(ANIMKILN_UNITY "Compile each folder as one file" ON)
set(ANIMKILN_WERROR ON)
include(${root}/cmake/ProjectOptions.cmake)

# The machine's other headers must stay out of the compiler's sight.
set(libraries ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${libraries})
foreach(name IN ITEMS flatbuffers hwy xxhash.h)
  find_file(${name}_path ${name} PATHS /usr/include REQUIRED)
  file(CREATE_LINK ${${name}_path} ${libraries}/${name} SYMBOLIC)
endforeach()
set(ANIMKILN_FLATBUFFERS_INCLUDE ${libraries})
set(ANIMKILN_XXHASH_INCLUDE ${libraries})
add_subdirectory(${root}/schemas schemas)

animkiln_sources(sources ${root}/runtime/src)
list(FILTER sources EXCLUDE REGEX "/(mapped_file|thread_pool)\\.cpp$")
add_executable(animkiln ${sources} host.cpp)
animkiln_configure(animkiln)
animkiln_unity(animkiln)
set_target_properties(animkiln PROPERTIES SUFFIX .linked.wasm)
target_include_directories(animkiln PRIVATE ${root} ${root}/runtime/include)
target_link_libraries(animkiln PRIVATE animkiln_schemas)
target_compile_definitions(animkiln PRIVATE NDEBUG FLATBUFFERS_LOCALE_INDEPENDENT=0)
# Indices are stored in 64 bits, and checked before they are used.
target_compile_options(animkiln PRIVATE -Wno-shorten-64-to-32)

# Only the kernels that pose characters repay the bytes that speed costs.
target_compile_options(animkiln PRIVATE -Oz -flto)
set_source_files_properties(${root}/runtime/src/codec/blocks/decode.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(${root}/runtime/src/pose/pose_batch.cpp ${root}/runtime/src/pose/skinning.cpp
  PROPERTIES COMPILE_OPTIONS -Os)

set(header ${root}/runtime/include/animkiln/c_api.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "ak_[a-z_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "\\(" "")
list(REMOVE_ITEM exports ak_open_bundle ak_load_bundle ak_holds_bundle)
list(APPEND exports aligned_alloc free)
list(TRANSFORM exports PREPEND LINKER:--export=)

# gzip does best when templates' instances stay whole, and lie side by side.
set(for_size -inline-threshold=-20000 -disable-lsr -enable-merge-functions -enable-gvn-sink -enable-gvn-hoist
  -vectorize-loops=false -vectorize-slp=false)
list(TRANSFORM for_size PREPEND LINKER:--mllvm=)
target_link_options(animkiln PRIVATE -flto -mexec-model=reactor ${exports} ${for_size}
  LINKER:--lto-O2,--strip-debug,--stack-first,-z,stack-size=1048576)

find_program(WASM_OPT wasm-opt REQUIRED)
add_custom_command(OUTPUT animkiln.wasm DEPENDS animkiln VERBATIM
  COMMAND ${WASM_OPT} $<TARGET_FILE:animkiln> --output animkiln.wasm
    --traps-never-happen --low-memory-unused --zero-filled-memory --one-caller-inline-max-function-size 10
    --gufa -Oz --flatten --rereloop -Oz -Oz --reorder-functions-by-name --strip-producers --strip-target-features)
add_custom_target(optimised ALL DEPENDS animkiln.wasm)
