# Prints a tagged line for each repository that R's profiles name. Argument: the user's profile.
local({
  site <- unlist(getOption("repos"))
  profile <- commandArgs(trailingOnly = TRUE)
  # A profile may load packages that this R lacks, so only a failure to set "repos" counts.
  for (step in if (length(profile)) parse(profile)) {
    tryCatch(eval(step, globalenv()), error = function(error) {
      if (any(grepl("repos", deparse(step)))) stop(error)
    })
  }
  if (exists(".First", globalenv())) try(globalenv()$.First())
  # Where no profile has set the option, loading utils does.
  loadNamespace("utils")
  repos <- unlist(getOption("repos"))
  cat(sprintf("\nrepository %s %s\n", ifelse(repos %in% site, "site", "user"), repos), sep = "")
})
