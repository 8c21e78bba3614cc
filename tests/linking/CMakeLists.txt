# What a game gets when it links the runtime. These read ELF files, and sanitizers would distort them.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES sanitize)
  return()
endif()

add_library(animkiln_test_plugin SHARED plugin.cpp)
add_executable(animkiln-plugin-host plugin_host.cpp)
foreach(target IN ITEMS animkiln_test_plugin animkiln-plugin-host)
  animkiln_configure(${target})
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${target} PRIVATE animkiln::shared)
endforeach()
target_link_libraries(animkiln-plugin-host PRIVATE animkiln_test_plugin)
set(bundle ${PROJECT_SOURCE_DIR}/tests/golden/v1/wide.akb)
add_test(NAME plugin COMMAND animkiln-plugin-host ${bundle})
add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh
                              $<TARGET_FILE:animkiln_runtime> $<TARGET_FILE:animkiln_shared>)

# NAME.cpp must run, stay within the kilobytes given, and link nothing that matches `unused`.
function(animkiln_add_size_test name kilobytes unused)
  add_executable(animkiln-size-${name} ${name}.cpp)
  animkiln_configure(animkiln-size-${name})
  target_link_libraries(animkiln-size-${name} PRIVATE animkiln::runtime)
  target_link_options(animkiln-size-${name} PRIVATE LINKER:--gc-sections)
  add_test(NAME size-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_size.sh
           $<TARGET_FILE:animkiln-size-${name}> ${bundle} ${kilobytes} ${unused})
endfunction()

if(CMAKE_BUILD_TYPE STREQUAL Release)
  animkiln_add_size_test(sample_clip 300 "World|Particle|Scene|Controller")
  animkiln_add_size_test(play_characters 900
    "(Particle|Trail|Scene|Sequence|Tween|Follower|Flipbook|PropertyClip)System|GoalPass|PlantingPass")
endif()
