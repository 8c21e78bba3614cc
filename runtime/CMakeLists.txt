find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

animkiln_sources(sources src)
add_library(animkiln_runtime STATIC ${sources})
add_library(animkiln::runtime ALIAS animkiln_runtime)
animkiln_configure(animkiln_runtime)
animkiln_precompile(animkiln_runtime <flatbuffers/flatbuffers.h>)
animkiln_unity(animkiln_runtime)
set_target_properties(animkiln_runtime PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(animkiln_runtime
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(animkiln_runtime
  PRIVATE $<BUILD_INTERFACE:animkiln_schemas> hwy::hwy Threads::Threads)
if(NOT MSVC)
  target_compile_options(animkiln_runtime PRIVATE
    -fno-exceptions -fno-rtti -fno-semantic-interposition -ffunction-sections -fdata-sections)
endif()
