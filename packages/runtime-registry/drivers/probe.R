# Prints one tagged line about this R, after the user's own profile has set its libraries.
local({
  quoted <- function(text) sprintf('"%s"', gsub('(["\\\\])', "\\\\\\1", enc2utf8(text)))
  listed <- function(texts) paste(quoted(texts), collapse = ",")
  cat(sprintf(
    '\nruntime-probe {"version":"%s","home":%s,"libraries":[%s],"siteLibraries":[%s]}\n',
    getRversion(), quoted(R.home()), listed(.libPaths()), listed(c(.Library, .Library.site))
  ))
})
