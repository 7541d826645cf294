# Starts the R kernel. It needs only base R, and uses repr and IRdisplay where they are installed.
#
# The driver lives below the base environment, out of reach of the names that cells define.
local(envir = new.env(parent = baseenv()), {
  # R writes a space in its --file argument as ~+~.
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
  folder <- file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "r")
  parts <- c("channel", "plots", "display", "snapshot", "settings", "tables", "inspection", "cells")
  for (part in paste0(parts, ".R")) {
    sys.source(file.path(folder, part), environment(), keep.source = FALSE)
  }
  serve()
})
