# The installed package, and the archive and .deb that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/animkiln)

install(TARGETS animkiln_runtime animkiln_c EXPORT animkilnRuntime
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(ANIMKILN_SHARED)
  install(TARGETS animkiln_shared EXPORT animkilnRuntime
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
install(EXPORT animkilnRuntime NAMESPACE animkiln:: DESTINATION ${package_folder})
install(DIRECTORY runtime/include/ TYPE INCLUDE)
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/animkiln.pc.in package/animkiln.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/animkiln.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET animkiln)
  set_target_properties(animkiln PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS animkiln animkiln_importers EXPORT animkilnTools)
  install(EXPORT animkilnTools NAMESPACE animkiln:: DESTINATION ${package_folder})
  install(DIRECTORY importers/include/ TYPE INCLUDE)
  install(DIRECTORY schemas/ DESTINATION ${CMAKE_INSTALL_DATADIR}/animkiln
          FILES_MATCHING PATTERN *.json PATTERN *.fbs)

  # What the importers link, as targets, as the packages of those, and as bare library names.
  get_target_property(importer_targets animkiln_importers LINK_LIBRARIES)
  list(FILTER importer_targets INCLUDE REGEX "^[A-Za-z]+::")
  list(REMOVE_ITEM importer_targets animkiln::runtime)
  list(TRANSFORM importer_targets REPLACE "::.*" "" OUTPUT_VARIABLE importer_packages)
  list(TRANSFORM importer_packages REPLACE ZLIB z OUTPUT_VARIABLE importer_libraries)
endif()
# With what the manual links to.
install(DIRECTORY docs samples schemas TYPE DOC OPTIONAL PATTERN Doxyfile EXCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)

configure_package_config_file(cmake/animkilnConfig.cmake.in package/animkilnConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/animkilnConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/AnimkilnBake.cmake ${PROJECT_BINARY_DIR}/package/animkilnConfig.cmake
              ${PROJECT_BINARY_DIR}/package/animkilnConfigVersion.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(ANIMKILN_SHLIBDEPS dpkg-shlibdeps)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(ANIMKILN_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_VENDOR animkiln)
  set(CPACK_PACKAGE_CONTACT "The animkiln project")
  set(CPACK_PACKAGE_DESCRIPTION "A baker for glTF and FBX characters, and a C++ runtime for games.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libhwy-dev)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libassimp-dev, libdraco-dev, libfmt-dev, libmeshoptimizer-dev, libpugixml-dev, zlib1g-dev")
  include(CPack)
endif()
