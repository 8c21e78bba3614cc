# The samples are built here.
