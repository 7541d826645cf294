# Arguments: install LIBRARY REPOSITORY NAME..., or remove LIBRARY NAME...
# R exits 0 when a package is unknown or fails to build, so the caller reads the library afterwards.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  options(warn = 1)
  if (arguments[1] == "install") {
    utils::install.packages(arguments[-(1:3)], lib = arguments[2], repos = arguments[3])
  } else {
    utils::remove.packages(arguments[-(1:2)], lib = arguments[2])
  }
})
