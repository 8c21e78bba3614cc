# Each of today's schemas must be an evolution of the one that each release froze.
if(NOT FROZEN)
  message(FATAL_ERROR "no frozen schemas were found")
endif()
foreach(frozen IN LISTS FROZEN)
  cmake_path(GET frozen FILENAME name)
  execute_process(COMMAND ${FLATC} --conform ${frozen} ${CURRENT}/${name} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
