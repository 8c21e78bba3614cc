find_package(nlohmann_json CONFIG REQUIRED)

animkiln_sources(sources)
add_executable(animkiln-make-hero ${sources})
animkiln_configure(animkiln-make-hero)
target_link_libraries(animkiln-make-hero PRIVATE animkiln::runtime nlohmann_json::nlohmann_json)
if(NOT MSVC)
  # It runs for a few milliseconds, so it is compiled for a quick build.
  target_compile_options(animkiln-make-hero PRIVATE -O0)
endif()

# It fails if a change has left a planted foot out of reach.
add_test(NAME make-hero COMMAND animkiln-make-hero .)
