# Arguments: install or remove, the library, then the names. REPOSITORIES has one on each line.
# R exits 0 when a package is unknown or fails to build, so the caller reads the library afterwards.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  options(warn = 1)
  if (arguments[1] == "install") {
    repos <- strsplit(Sys.getenv("REPOSITORIES"), "\n")[[1]]
    # R would only warn of one that is down, and take the same name from another.
    for (repo in if (length(repos) > 1) repos) {
      listed <- utils::available.packages(repos = repo, filters = list())
      if (nrow(listed) == 0) stop(repo, " cannot be reached, or has no packages.", call. = FALSE)
    }
    utils::install.packages(arguments[-(1:2)], lib = arguments[2], repos = repos)
  } else {
    utils::remove.packages(arguments[-(1:2)], lib = arguments[2])
  }
})
