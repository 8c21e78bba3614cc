find_package(meshoptimizer CONFIG REQUIRED)

add_library(animkiln_fuzz_targets OBJECT
  c_api_calls.cpp humanoid.cpp play_everything.cpp rig_model.cpp saved_state.cpp targets.cpp
  ../importers/gltf/fixture.cpp)
animkiln_configure_test(animkiln_fuzz_targets)
target_link_libraries(animkiln_fuzz_targets
  PUBLIC animkiln::importers animkiln_importers_private meshoptimizer::meshoptimizer)
set_source_files_properties(targets.cpp PROPERTIES
  COMPILE_DEFINITIONS "ANIMKILN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

# Compiled in every build, so that it cannot rot, but linked only where libFuzzer is.
add_library(animkiln_fuzz_main OBJECT main.cpp)
animkiln_configure_test(animkiln_fuzz_main)

if(ANIMKILN_FUZZ)
  add_executable(animkiln-fuzz)
  target_link_libraries(animkiln-fuzz PRIVATE animkiln_fuzz_main animkiln_fuzz_targets)
  target_link_options(animkiln-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_executable(animkiln-fuzz-tests sweep_test.cpp seeds.cpp ../importers/fbx/fbx_file.cpp)
  animkiln_configure_test(animkiln-fuzz-tests)
  target_link_libraries(animkiln-fuzz-tests PRIVATE animkiln_test_support animkiln_fuzz_targets)
  add_test(NAME fuzz COMMAND animkiln-fuzz-tests)
endif()
