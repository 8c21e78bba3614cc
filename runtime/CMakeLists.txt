find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

animkiln_sources(sources src)

function(animkiln_configure_runtime target)
  animkiln_configure(${target})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target}
    PRIVATE $<BUILD_INTERFACE:animkiln_schemas> hwy::hwy Threads::Threads)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -fno-exceptions -fno-rtti -fno-semantic-interposition -ffunction-sections -fdata-sections)
  endif()
endfunction()

add_library(animkiln_runtime STATIC ${sources})
add_library(animkiln::runtime ALIAS animkiln_runtime)
set_target_properties(animkiln_runtime PROPERTIES EXPORT_NAME runtime)
animkiln_configure_runtime(animkiln_runtime)
animkiln_precompile(animkiln_runtime <flatbuffers/flatbuffers.h>)
animkiln_unity(animkiln_runtime)

# The tools use the runtime's internals, so they always link the static library.
if(WIN32)
  add_library(animkiln_shared SHARED ${sources})
  animkiln_unity(animkiln_shared)
  target_compile_definitions(animkiln_shared PRIVATE ANIMKILN_BUILDING_SHARED PUBLIC ANIMKILN_SHARED)
  target_compile_options(animkiln_shared PUBLIC "$<$<CXX_COMPILER_ID:MSVC>:/wd4251;/wd4275>")
else()
  add_library(animkiln_shared SHARED $<TARGET_OBJECTS:animkiln_runtime>)
  set_target_properties(animkiln_shared PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_library(animkiln::shared ALIAS animkiln_shared)
animkiln_configure_runtime(animkiln_shared)
# Templates in the headers depend on the layout of private types, which a minor version may change.
set_target_properties(animkiln_shared PROPERTIES
  EXPORT_NAME shared VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  EXCLUDE_FROM_ALL $<NOT:$<BOOL:${ANIMKILN_SHARED}>>)
