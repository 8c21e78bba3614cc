# A game as its makers would write it, which build_game.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(game CXX)

if(GAME_FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(animkiln GIT_REPOSITORY ${GAME_FETCH_FROM} GIT_TAG main)
  FetchContent_MakeAvailable(animkiln)
else()
  find_package(animkiln 1.0 REQUIRED)
endif()

add_executable(game main.cpp names.cpp)
target_link_libraries(game PRIVATE animkiln::runtime)
animkiln_bake(game INPUTS "art [final]/game.json" OUTPUT data/game.akb HEADER game_names.h)

if(GAME_TOOL)
  add_executable(tool tool.cpp)
  target_link_libraries(tool PRIVATE animkiln::importers)
endif()
