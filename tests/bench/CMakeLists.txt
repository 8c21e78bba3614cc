set(ANIMKILN_OZZ_ROOT "" CACHE PATH "An install of ozz-animation 0.16 for the benchmark to race")
set(ANIMKILN_ACL_ROOT "" CACHE PATH "The headers of ACL 2.1 and of RTM, for the same")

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

if(ANIMKILN_ACL_ROOT)
  find_path(acl_headers acl/compression/compress.h NO_CACHE REQUIRED NO_DEFAULT_PATH
            PATHS ${ANIMKILN_ACL_ROOT} PATH_SUFFIXES includes include)
  find_path(rtm_headers rtm/qvvf.h NO_CACHE REQUIRED NO_DEFAULT_PATH
            PATHS ${ANIMKILN_ACL_ROOT} PATH_SUFFIXES includes include external/rtm/includes ../rtm/includes)
  # It is all in headers, so this is where it gets the processor's best instructions.
  set_source_files_properties(acl_peer.cpp PROPERTIES
    COMPILE_DEFINITIONS ANIMKILN_HAS_ACL
    COMPILE_OPTIONS "-isystem${acl_headers};-isystem${rtm_headers};-march=native")
endif()

# Not a test of speed: it shows that the sides of these workloads agree.
add_test(NAME bench COMMAND animkiln-bench --seconds 0 --only forward,random_fast,single,cast_fast,crowd_skinning,crowd_lod,skinning,open,matching)
