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

# The C API alone. Its structs grow without breaking old programs, so its SONAME never changes.
if(WIN32)
  animkiln_sources(c_sources src/c_api)
  add_library(animkiln_c SHARED ${c_sources})
  animkiln_unity(animkiln_c)
  target_compile_definitions(animkiln_c PRIVATE AK_BUILDING_DLL)
  target_link_libraries(animkiln_c PRIVATE animkiln_runtime)
else()
  add_library(animkiln_c SHARED $<TARGET_OBJECTS:animkiln_runtime>)
  set_target_properties(animkiln_c PROPERTIES LINKER_LANGUAGE CXX)
  if(APPLE)
    target_link_options(animkiln_c PRIVATE LINKER:-exported_symbol,_ak_* LINKER:-dead_strip)
  else()
    target_link_options(animkiln_c PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/c_api/exports.map LINKER:--gc-sections)
  endif()
endif()
add_library(animkiln::c ALIAS animkiln_c)
animkiln_configure_runtime(animkiln_c)
set_target_properties(animkiln_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 1
  INTERFACE_COMPILE_FEATURES c_std_99)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ANIMKILN_INSTALL)
  set_target_properties(animkiln_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
