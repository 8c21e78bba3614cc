include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

set(ANIMKILN_EXECUTABLE "" CACHE FILEPATH
    "The animkiln that bakes, in place of the one built or installed with the library")

function(_animkiln_find_baker variable)
  if(ANIMKILN_EXECUTABLE)
    set(${variable} ${ANIMKILN_EXECUTABLE} PARENT_SCOPE)
  elseif(TARGET animkiln::animkiln AND NOT CMAKE_CROSSCOMPILING)
    set(${variable} $<TARGET_FILE:animkiln::animkiln> PARENT_SCOPE)
  else()
    find_program(ANIMKILN_FOUND_EXECUTABLE animkiln NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH)
    if(NOT ANIMKILN_FOUND_EXECUTABLE)
      message(FATAL_ERROR "animkiln_bake needs an animkiln that runs on this machine. Name one in "
                          "ANIMKILN_EXECUTABLE, or build it too with ANIMKILN_TOOLS=ON.")
    endif()
    set(${variable} ${ANIMKILN_FOUND_EXECUTABLE} PARENT_SCOPE)
  endif()
endfunction()

# animkiln_bake(<target> INPUTS <file>... OUTPUT <bundle>
#               [ANIMATIONS <file>...] [HEADER <file>] [CACHE <folder>] [OPTIONS <argument>...])
#
# Bakes before <target> is built; if there is no such target, makes one that is built by default.
# INPUTS and ANIMATIONS are relative to the current source folder, and the rest to the current
# build folder. The target can include HEADER by its file name.
function(animkiln_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;HEADER;CACHE" "INPUTS;ANIMATIONS;OPTIONS")
  if(NOT arg_INPUTS OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: animkiln_bake(<target> INPUTS <file>... OUTPUT <bundle> ...)")
  endif()
  _animkiln_find_baker(baker)

  set(inputs "")
  foreach(input IN LISTS arg_INPUTS)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    list(APPEND inputs ${input})
  endforeach()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH output_folder)
  cmake_path(GET arg_OUTPUT FILENAME output_name)
  if(NOT arg_CACHE)
    set(arg_CACHE ${CMAKE_BINARY_DIR}/animkiln-cache)
  endif()
  cmake_path(ABSOLUTE_PATH arg_CACHE BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(arguments -o ${arg_OUTPUT} --depfile ${arg_OUTPUT}.d --cache ${arg_CACHE} ${arg_OPTIONS})
  set(header_folder "")
  if(arg_HEADER)
    cmake_path(ABSOLUTE_PATH arg_HEADER BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
    cmake_path(GET arg_HEADER PARENT_PATH header_folder)
    list(APPEND arguments --header ${arg_HEADER})
  endif()
  if(arg_ANIMATIONS)
    list(APPEND arguments --animations ${arg_ANIMATIONS})
  endif()

  set(bake_target ${target})
  if(TARGET ${target})
    string(SHA1 id ${arg_OUTPUT})
    string(SUBSTRING ${id} 0 8 id)
    set(bake_target ${target}_bake_${id})
  endif()
  # For Make, CMake adds each depfile to the earlier ones, so a deleted file would bake for ever.
  set(forget_old_files "")
  if(CMAKE_GENERATOR MATCHES Makefiles)
    set(forget_old_files COMMAND ${CMAKE_COMMAND} -E rm -f
        ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${bake_target}.dir/compiler_depend.internal)
  endif()

  add_custom_command(OUTPUT ${arg_OUTPUT} BYPRODUCTS ${arg_HEADER}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${output_folder} ${header_folder}
    COMMAND ${baker} bake ${inputs} ${arguments}
    ${forget_old_files}
    DEPENDS ${baker} ${inputs} DEPFILE ${arg_OUTPUT}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Baking ${output_name}" VERBATIM)

  if(bake_target STREQUAL target)
    add_custom_target(${target} ALL DEPENDS ${arg_OUTPUT})
    return()
  endif()
  add_custom_target(${bake_target} DEPENDS ${arg_OUTPUT})
  add_dependencies(${target} ${bake_target})
  get_target_property(type ${target} TYPE)
  if(arg_HEADER AND NOT type MATCHES "UTILITY|INTERFACE_LIBRARY")
    target_include_directories(${target} PRIVATE ${header_folder})
  endif()
endfunction()

cmake_policy(POP)
