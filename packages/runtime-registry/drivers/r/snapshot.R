# Saves the global environment, and loads it into a new kernel. The first part holds the settings
# and all that may share an environment. A large plain value gets a part of its own, so that it is
# stored once however the others change.

own_part_bytes <- 2^16
locale_parts <- c("LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_TIME")
origins <- new.env()
driver <- environment()

note_origins <- function() {
  origins$options <- options()
  origins$variables <- as.list(Sys.getenv())
  origins$search <- search()
  origins$mask <- Sys.umask()
}

skip <- function(name, reason) list(name = name, reason = reason)

refuse <- function(code, message) stop(errorCondition(message, code = code))

changes <- function(before, now) {
  keys <- union(names(before), names(now))
  changed <- keys[!vapply(keys, function(key) identical(before[[key]], now[[key]]), TRUE)]
  lapply(structure(changed, names = changed), function(key) now[[key]])
}

# Variables as a list, in which a promise that has not run stays a promise.
bindings <- function(names, place) .Internal(getVarsFromFrame(names, place, FALSE))

is_promise <- function(held) typeof(held[[1]]) == "promise"

# Writes a value, and tells whether it holds an environment. A pointer would load as null.
write_value <- function(value, path) {
  output <- file(path, "wb")
  on.exit(close(output))
  shares <- FALSE
  in_table <- FALSE
  serialize(value, output, xdr = FALSE, refhook = function(reference) {
    if (is.environment(reference)) {
      shares <<- TRUE
    } else if (in_table || is_table_mark(reference)) {
      # The mark holds a second pointer, to the table itself. data.table remakes both.
      in_table <<- !in_table
    } else if (!is_harmless(reference)) {
      stop("it holds a connection, or a pointer to memory outside R")
    }
    NULL
  })
  shares
}

same_address <- function(a, b) format.default(a) == format.default(b)

is_table_mark <- function(reference) {
  isNamespaceLoaded("data.table") &&
    same_address(reference, attr(data.table::data.table(1), ".internal.selfref"))
}

# A null pointer loses nothing, nor does the fixed one that marks S4 classes.
is_harmless <- function(reference) {
  same_address(reference, methods::new("externalptr")) ||
    same_address(reference, asNamespace("methods")$.newExternalptr())
}

read_value <- function(path) {
  input <- file(path, "rb")
  on.exit(close(input))
  unserialize(input)
}

loaded_versions <- function() {
  vapply(sort(loadedNamespaces()), function(name) getNamespaceVersion(name)[[1]], "")
}

save_state <- function(folder, max_bytes, temporary) {
  skipped <- leftovers(temporary)
  attempt <- function(name, action) {
    tryCatch(action, error = function(condition) {
      skipped <<- c(skipped, list(skip(name, conditionMessage(condition))))
      NULL
    })
  }
  state <- list(shared = list(), apart = character(), active = character(), locked = character())
  parts <- "part-0"
  check_size <- function() {
    size <- sum(file.size(file.path(folder, parts)), na.rm = TRUE)
    if (size > as.numeric(max_bytes)) refuse("SNAPSHOT_TOO_LARGE", format(size, scientific = FALSE))
  }
  for (name in ls(globalenv(), all.names = TRUE)) {
    is_active <- bindingIsActive(name, globalenv())
    read <- if (is_active) function(...) list(activeBindingFunction(...)) else bindings
    held <- read(name, globalenv())
    shares <- attempt(name, write_value(held, nullfile()))
    if (is.null(shares)) next
    if (is_active) state$active <- c(state$active, name)
    if (bindingIsLocked(name, globalenv())) state$locked <- c(state$locked, name)
    if (shares || is_promise(held) || utils::object.size(held) < own_part_bytes) {
      state$shared[name] <- held
    } else {
      state$apart <- c(state$apart, name)
      parts <- c(parts, paste0("part-", length(parts)))
      write_value(held[[1]], file.path(folder, parts[length(parts)]))
      check_size()
    }
  }

  savable <- function(values, labels = names(values)) {
    values[vapply(seq_along(values), function(at) {
      !is.null(attempt(labels[at], write_value(values[at], nullfile())))
    }, TRUE)]
  }
  changed <- changes(origins$options, options())
  state$options <- savable(changed, sprintf("options(%s)", names(changed)))
  state$calls <- savable(package_settings())
  state$seen <- mget(ls(noted), noted)
  state$tables <- table_places(setdiff(c(names(state$shared), state$apart), state$active))
  state$last <- Filter(is_small, list(value = console[[".Last.value"]]))
  attached <- grep("^package:", setdiff(search(), origins$search), value = TRUE)
  state$packages <- rev(sub("^package:", "", attached))
  state$exports <- structure(lapply(rev(attached), ls, all.names = TRUE), names = state$packages)
  state$search <- search()
  state$detached <- setdiff(origins$search, search())
  state$variables <- changes(origins$variables, as.list(Sys.getenv()))
  state$folder <- getwd()
  state$locale <- vapply(locale_parts, Sys.getlocale, "")
  # Unpacked only once the packages that it needs have been checked.
  packed <- serialize(state, NULL, xdr = FALSE)
  first <- list(versions = loaded_versions(), libraries = .libPaths(), state = packed)
  write_value(first, file.path(folder, parts[1]))
  check_size()
  names <- c(names(state$shared), state$apart)
  list(
    parts = lapply(parts, list),
    names = as.list(sort(names[!startsWith(names, ".")])),
    skipped = skipped
  )
}

is_small <- function(value) {
  utils::object.size(value) < 2^20 && isFALSE(quietly(write_value(value, nullfile())))
}

# A package may have been attached in part, or further down the search path than the top.
attach_package <- function(name, exports, path) {
  below <- path[-seq_len(match(paste0("package:", name), path, 0))]
  position <- c(which(search() %in% below), 2)[1]
  all <- c(getNamespaceExports(name), ls(getNamespaceInfo(name, "lazydata"), all.names = TRUE))
  absent <- if (is.null(exports)) character() else setdiff(all, exports)
  library(name, pos = position, character.only = TRUE, exclude = absent[!startsWith(absent, ".__")])
}

load_state <- function(paths) {
  first <- read_value(paths[1])
  .libPaths(first$libraries)
  skipped <- list()
  attempt <- function(name, action) {
    tryCatch(action, error = function(condition) {
      reason <- paste("it did not load:", conditionMessage(condition))
      skipped <<- c(skipped, list(skip(name, reason)))
    })
  }
  for (name in names(first$versions)) {
    # A namespace brings the methods that restored values are printed and predicted with.
    now <- if (requireNamespace(name, quietly = TRUE)) getNamespaceVersion(name)[[1]] else "missing"
    then <- first$versions[[name]]
    if (now != then) refuse("SNAPSHOT_INCOMPATIBLE", paste0(name, " was ", then, ", and is ", now))
  }
  state <- unserialize(first$state)
  for (name in state$packages) {
    exports <- state$exports[[name]]
    attempt(sprintf("library(%s)", name), attach_package(name, exports, state$search))
  }
  for (name in state$detached) detach(name, character.only = TRUE)
  unset <- vapply(state$variables, is.null, TRUE)
  Sys.unsetenv(as.character(names(which(unset))))
  if (!all(unset)) do.call(Sys.setenv, state$variables[!unset])
  for (part in names(state$locale)) Sys.setlocale(part, state$locale[[part]])
  attempt("getwd()", setwd(state$folder))
  for (key in names(state$options)) {
    attempt(sprintf("options(%s)", key), options(state$options[key]))
  }
  # Only format 1 has this field.
  if (!is.null(state$theme)) ggplot2::theme_set(state$theme)

  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  list2env(state$shared[setdiff(names(state$shared), state$active)], globalenv())
  for (at in seq_along(state$apart)) {
    attempt(state$apart[at], assign(state$apart[at], read_value(paths[at + 1]), globalenv()))
  }
  for (name in state$active) makeActiveBinding(name, state$shared[[name]], globalenv())
  for (places in state$tables) attempt(target_name(places[[1]]), revive_table(places))
  for (name in intersect(state$locked, names(globalenv()))) lockBinding(name, globalenv())
  if (any(startsWith(names(globalenv()), ".__"))) methods::cacheMetaData(globalenv())
  list2env(as.list(state$seen), noted)
  for (name in names(state$calls)) {
    saved <- state$calls[[name]]
    attempt(name, do.call(saved$action, saved$arguments, quote = TRUE, envir = driver))
  }
  console[[".Last.value"]] <- state$last$value
  list(skipped = skipped)
}

# The request's lines are a folder, a limit and the sandbox's temporary folders for saving, or the
# parts' files for loading.
answer <- function(verb, request) {
  lines <- strsplit(request, "\n", fixed = TRUE)[[1]]
  report <- tryCatch(
    allowInterrupts(suppressWarnings(suppressMessages(
      if (verb == "save") save_state(lines[1], lines[2], lines[-(1:2)]) else load_state(lines)
    ))),
    error = function(condition) {
      code <- if (is.null(condition[["code"]])) "SNAPSHOT_FAILED" else condition[["code"]]
      list(code = code, detail = conditionMessage(condition))
    },
    interrupt = function(condition) list(code = "ABORTED", detail = "")
  )
  send("report", report = report)
}
