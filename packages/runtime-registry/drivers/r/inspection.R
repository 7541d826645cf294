# Looks at what cells did and left, without running any code of theirs.

assigners <- c("<-", "=", "<<-")
# Calls that change how R or a package behaves from then on.
setters <- paste0(
  "^(options|setwd|Sys[.]set.*|theme_(set|update)|update_.*_defaults|RNGkind|palette",
  "|set(Class|Generic|Method|RefClass)|registerS3method|conflicts?_prefer|source)$"
)
# Calls that change their first argument by reference, as data.table's do.
editors <- "^(:=|let|set|set[A-Za-z]+|rm|remove)$"
max_members <- 1000

# What is inside each variable that is an environment or a closure, as of the last cell.
shared_state <- NULL

global_names <- function() setdiff(ls(globalenv(), all.names = TRUE), ".Random.seed")

# A global's value. NULL for an active binding or a promise, unless that only loads a data set.
peek <- function(name) {
  if (!exists(name, globalenv(), inherits = FALSE) || bindingIsActive(name, globalenv())) return()
  held <- bindings(name, globalenv())
  code <- if (is_promise(held)) eval(call("substitute", as.name(name)), held)
  if (!is.language(code) || identical(all.names(code)[1], "lazyLoadDBfetch")) globalenv()[[name]]
}

address <- function(value) format(.Internal(address(value)))

# The addresses of all that an environment holds, and its small values. NULL for any other value.
members <- function(value, depth = 0) {
  if (is.function(value)) value <- environment(value)
  if (!is.environment(value) || nzchar(environmentName(value)) || depth > 2) return(NULL)
  names <- utils::head(ls(value, all.names = TRUE), max_members)
  lapply(stats::setNames(nm = names), function(name) {
    # A function's arguments are promises, which asking for them would run.
    member <- eval(call("substitute", as.name(name), value))
    if (is.atomic(member) && length(unclass(member)) < max_members) return(member)
    if (is.language(member)) return(NULL)
    list(address(member), if (is.environment(member)) members(member, depth + 1))
  })
}

target_name <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  if (is.name(target) || is.character(target)) as.character(target)
}

# Notes in `found` what the expression uses. `how` is "sure" where an assignment always runs.
scan_expression <- function(expression, found, how) {
  if (is.character(expression)) found$texts <- c(found$texts, expression)
  if (is.name(expression)) scan_name(as.character(expression), found)
  if (!is.call(expression)) return(invisible())
  parts <- Filter(function(part) !identical(part, substitute()), as.list(expression))
  callee <- utils::tail(all.names(parts[[1]]), 1)[1]
  found$calls <- c(found$calls, callee)
  if (callee %in% assigners && length(parts) == 3) return(scan_assignment(parts, found, how))
  if (callee %in% c("$", "@")) parts <- parts[1:2]
  if (callee %in% "for") found$writes <- c(found$writes, as.character(parts[[2]]))
  by_reference <- grepl(editors, callee) || (callee %in% "[" && ":=" %in% all.names(expression))
  if (by_reference && length(parts) > 1) found$writes <- c(found$writes, target_name(parts[[2]]))
  if (callee %in% "function") how <- "local"
  for (part in parts) scan_expression(part, found, if (how == "sure") "maybe" else how)
}

scan_assignment <- function(parts, found, how) {
  name <- target_name(parts[[2]])
  # The body of a named function runs only when it is called.
  defines <- is.call(parts[[3]]) && identical(parts[[3]][[1]], as.name("function"))
  if (!defines || how == "local") scan_expression(parts[[3]], found, how)
  if (is.call(parts[[2]])) scan_expression(parts[[2]], found, "maybe")
  if (how == "local" && !identical(parts[[1]], as.name("<<-"))) return(invisible())
  found$writes <- c(found$writes, name)
  if (how == "sure" && !is.call(parts[[2]])) found$own <- c(found$own, name)
  # A method of a generic is called without being named.
  if (defines && any(grepl(".", name, fixed = TRUE))) found$calls <- c(found$calls, "setMethod")
}

scan_name <- function(name, found) {
  if (!nzchar(name) || name %in% found$seen) return(invisible())
  found$seen <- c(found$seen, name)
  if (!name %in% found$own) found$reads <- c(found$reads, name)
  value <- peek(name)
  if (is.character(value) && !is.object(value) && length(value) <= max_members) {
    found$texts <- c(found$texts, value)
  }
  if (typeof(value) == "closure" && !isNamespace(environment(value))) {
    for (part in as.list.function(value)) if (!missing(part)) scan_expression(part, found, "local")
  }
}

all_members <- function(names) {
  Filter(Negate(is.null), sapply(names, function(name) members(peek(name)), simplify = FALSE))
}

begin_tracking <- function() {
  names <- global_names()
  if (is.null(shared_state)) shared_state <<- all_members(names)
  list(names = names, seed = peek(".Random.seed"), settings = c(getwd(), search()))
}

files_named <- function(texts) {
  texts <- texts[!is.na(texts) & nchar(texts, "bytes") < 1000 & validUTF8(texts)]
  texts <- unique(c(texts, unlist(strsplit(texts, "[[:space:]<>|;]+"))))
  paths <- normalizePath(texts[utils::file_test("-f", texts)])
  top <- paste0(normalizePath(workspace), "/")
  substring(paths[startsWith(paths, top)], nchar(top) + 1)
}

end_tracking <- function(code, before, failed) {
  found <- new.env()
  expressions <- tryCatch(parse(text = code, keep.source = FALSE), error = function(problem) NULL)
  # There is no telling how far a failed cell came.
  for (each in expressions) scan_expression(each, found, if (failed) "maybe" else "sure")
  now <- global_names()
  writes <- intersect(found$writes, c(now, before$names))
  writes <- union(writes, c(setdiff(now, before$names), setdiff(before$names, now)))
  state <- all_members(union(names(shared_state), writes))
  for (name in intersect(names(state), names(shared_state))) {
    if (!identical(state[[name]], shared_state[[name]])) writes <- union(writes, name)
  }
  shared_state <<- state
  reads <- intersect(c(found$reads, setdiff(writes, found$own)), before$names)
  if (!identical(before$seed, peek(".Random.seed"))) {
    writes <- c(writes, "<random>")
    if (!"set.seed" %in% found$calls) reads <- c(reads, "<random>")
  }
  if (!identical(before$settings, c(getwd(), search())) || any(grepl(setters, found$calls))) {
    writes <- c(writes, "<settings>")
  }
  list(
    reads = as.list(c(reads, "<settings>")), writes = as.list(writes), opened = list(),
    named = as.list(files_named(as.character(found$texts)))
  )
}

list_variables <- function() {
  lapply(ls(globalenv()), function(name) {
    value <- peek(name)
    description <- list(name = name, type = class(value)[1])
    if (!is.atomic(value) && !is.list(value)) return(description)
    # Attributes are read directly, since a class may have its own `dim` or `length`.
    shape <- attr(value, "dim", exact = TRUE)
    if (inherits(value, "data.frame")) {
      shape <- c(.row_names_info(value, 2L), length(unclass(value)))
      columns <- utils::head(unclass(value), 200)
      describe <- function(name, column) list(name = name, type = class(column)[1])
      description$columns <- unname(Map(describe, names(columns), columns))
    }
    description$shape <- as.list(if (is.null(shape)) length(unclass(value)) else shape)
    description
  })
}
