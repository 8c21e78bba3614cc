# A library built with sanitizers cannot be linked into a plain game.
if(ANIMKILN_INSTALL AND UNIX AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME package
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_game.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(package PROPERTIES ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CC=${CMAKE_C_COMPILER};CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endif()

# The game is also built in place, so that it gets the project's warnings and lint.
add_executable(animkiln-game EXCLUDE_FROM_ALL game/main.cpp)
add_executable(animkiln-game-tool EXCLUDE_FROM_ALL game/tool.cpp)
foreach(target IN ITEMS animkiln-game animkiln-game-tool)
  animkiln_configure(${target})
  target_link_libraries(${target} PRIVATE animkiln::importers)
endforeach()

add_executable(animkiln-reference reference.cpp)
animkiln_configure(animkiln-reference)
target_link_libraries(animkiln-reference PRIVATE animkiln::runtime)
if(ANIMKILN_INSTALL AND ANIMKILN_SAMPLES AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  add_test(NAME c-game
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_c_game.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(c-game PROPERTIES RESOURCE_LOCK install)
endif()
