# The command is built here.
