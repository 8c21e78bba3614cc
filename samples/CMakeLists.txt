# Each assets/NAME.json is baked to samples/NAME.akb in the build folder, by the target bake-NAME.
file(GLOB definitions CONFIGURE_DEPENDS assets/*.json)
foreach(file IN LISTS definitions)
  cmake_path(GET file STEM name)
  # The hero's sword stays in his right hand when his takes are mirrored.
  animkiln_bake(bake-${name} INPUTS ${file} OUTPUT ${name}.akb
                OPTIONS --quiet --werror --allow unpaired-joint)
endforeach()

# Each NAME.cpp is the program sample-NAME. It takes a bundle as its first argument, or else opens
# SAMPLE_BUNDLE: NAME.akb, or hero.akb if it has no definitions of its own.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(file IN LISTS programs)
  cmake_path(GET file STEM name)
  set(bundle hero)
  if(TARGET bake-${name})
    set(bundle ${name})
  endif()
  add_executable(sample-${name} ${file})
  animkiln_configure(sample-${name})
  target_link_libraries(sample-${name} PRIVATE animkiln::runtime)
  target_compile_definitions(sample-${name} PRIVATE
    SAMPLE_BUNDLE="${CMAKE_CURRENT_BINARY_DIR}/${bundle}.akb")
  if(NOT MSVC)
    target_compile_options(sample-${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  if(TARGET bake-${bundle})
    add_dependencies(sample-${name} bake-${bundle})
  endif()
  if(NOT name STREQUAL late_join)
    add_test(NAME sample-${name} COMMAND sample-${name})
  endif()
endforeach()

add_dependencies(sample-late_join bake-combo)
add_test(NAME sample-late_join COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
  -DPROGRAM=$<TARGET_FILE:sample-late_join> -DBUNDLE=${CMAKE_CURRENT_BINARY_DIR}/combo.akb
  -P ${CMAKE_CURRENT_SOURCE_DIR}/run_late_join.cmake)

# The weapon is a second bundle, beside the character's.
target_compile_definitions(sample-weapon PRIVATE
  CHARACTER_BUNDLE="${CMAKE_CURRENT_BINARY_DIR}/locomotion.akb")
add_dependencies(sample-weapon bake-locomotion)

# A larger program has a folder of its own.
file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS projects)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
