# Runs PROGRAM as a server and as a client of BUNDLE, joined by a pipe.
execute_process(
  COMMAND ${EMULATOR} ${PROGRAM} ${BUNDLE} server
  COMMAND ${EMULATOR} ${PROGRAM} ${BUNDLE} client
  COMMAND_ERROR_IS_FATAL ANY)
