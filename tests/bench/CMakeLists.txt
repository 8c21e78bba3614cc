set(ANIMKILN_OZZ_ROOT "" CACHE PATH "An install of ozz-animation 0.16 for the benchmark to race")

animkiln_sources(sources)
add_executable(animkiln-bench ${sources})
animkiln_configure(animkiln-bench)
target_link_libraries(animkiln-bench PRIVATE animkiln::importers animkiln_importers_private hwy::hwy)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS
  "ANIMKILN_SAMPLE_MODEL=\"${PROJECT_SOURCE_DIR}/samples/assets/hero.glb\"")

if(ANIMKILN_OZZ_ROOT)
  foreach(part animation_offline animation geometry base)
    find_library(ozz_${part} NAMES ozz_${part}_r ozz_${part} NO_CACHE REQUIRED NO_DEFAULT_PATH
                 PATHS ${ANIMKILN_OZZ_ROOT} PATH_SUFFIXES lib lib64)
    target_link_libraries(animkiln-bench PRIVATE ${ozz_${part}})
  endforeach()
  set_source_files_properties(ozz_peer.cpp PROPERTIES
    COMPILE_DEFINITIONS ANIMKILN_HAS_OZZ
    COMPILE_OPTIONS "-isystem;${ANIMKILN_OZZ_ROOT}/include")
endif()

# Not a test of speed: it shows that the sides of these workloads agree.
add_test(NAME bench COMMAND animkiln-bench --seconds 0 --only forward,random,crowd,skinning,open)
