# State outside the global environment. A package keeps its own in environments, so those that an
# expression can reach are compared just before and after it runs.

# How the names of functions that change a package's behaviour are made.
configures <- paste0(
  "(^|[._])(set|reset|update|register|use|enable|disable|prefer|config\\w*)($|[._])",
  "|^(set|register)[A-Z]|[oO]ptions?$"
)
# Functions that reach into any package.
intruders <- c(
  "assignInNamespace", "unlockBinding", "asNamespace", "getNamespace", ":::", "trace",
  "registerS3method", ".S3method", "s3_register", "setHook", "conflictRules"
)
loaders <- c("::", "library", "require")
housekeeping <- "cache|memo|warned|^[.]__[CT]__|^[.]Random[.]seed$"
own_settings <- c("setwd", "set.seed", "options", "Sys.setenv", "Sys.setlocale")

# What the cells have done so far: `names` are those they used, `changed` the bindings that they
# changed in packages, `setters` their calls of a `setX` that has a `getX`, and `stores` the
# packages' environments that they reached with `:::`. Snapshots keep it.
noted <- list2env(list(names = character(), changed = list(), setters = list(), stores = list()))
# For the running expression, each place with its environment and what that held.
watched <- list()
hooks <- character()
places_by_name <- new.env()

# The names in an expression, and in the cells' functions that it names.
names_reached <- function(expression) {
  found <- unique(all.names(expression))
  if ("source" %in% found) found <- union(found, quietly(sourced_names(expression)))
  at <- 0
  while ((at <- at + 1) <= length(found)) {
    value <- peek(found[at])
    if (is_from_cells(value)) found <- union(found, all.names(body(value)))
  }
  found
}

sourced_names <- function(expression) {
  texts <- unlist(strsplit(deparse(expression), '"', fixed = TRUE))
  files <- texts[grepl("[.][Rr]$", texts) & file.exists(texts)]
  unlist(lapply(files, function(file) all.names(parse(file, keep.source = FALSE))))
}

in_namespace <- function(package, name) call("[[", call("asNamespace", package), name)

# An environment is stored in a few bytes of a package's database, so little else is loaded.
environment_names <- function(package) {
  index <- file.path(getNamespaceInfo(package, "path"), "R", paste0(package, ".rdx"))
  if (!file.exists(index)) return(character())
  sizes <- vapply(readRDS(index)$variables, `[`, 0, 2)
  names(sizes)[sizes < 80]
}

# Expressions for the environments in which this object of a package may keep something.
places_of <- function(package, name) {
  namespace <- asNamespace(package)
  place <- in_namespace(package, name)
  value <- namespace[[name]]
  if (is.environment(value)) return(list(place))
  if (is.list(value) && !is.object(value) && length(value) && is.function(value[[1]])) {
    return(list(call("environment", call("[[", place, 1))))
  }
  if (typeof(value) != "closure") return(list())
  used <- intersect(all.names(body(value)), names(namespace))
  stores <- environment_names(package)
  used <- if (grepl(configures, name)) union(used, stores) else intersect(used, stores)
  places <- lapply(used, in_namespace, package = package)
  closures <- lapply(c(place, places), function(each) call("environment", each))
  is_store <- function(each) is_own_store(quietly(eval(each, baseenv())))
  Filter(is_store, c(places, closures))
}

is_own_store <- function(value) is.environment(value) && !nzchar(environmentName(value))

words_in <- function(expression) unlist(strsplit(deparse(expression), "[^[:alnum:]._]+"))

intruded_places <- function(words) {
  loaded <- loadedNamespaces()
  named <- if (any(words %in% loaded)) intersect(loaded, words) else loaded
  stores <- lapply(setdiff(intersect(loaded, words), "base"), function(package) {
    lapply(intersect(environment_names(package), words), in_namespace, package = package)
  })
  stores <- Filter(function(place) is.environment(eval(place)), unlist(stores))
  noted$stores <- unique(c(noted$stores, stores))
  attached <- intersect(paste0("package:", named), search())
  c(
    lapply(setdiff(named, "base"), function(package) call("asNamespace", package)),
    lapply(attached, function(name) call("as.environment", name)),
    lapply(loaded, in_namespace, name = ".__S3MethodsTable__."),
    stores, quote(.userHooksEnv), quote(baseenv()), quote(environment(conflictRules)$data)
  )
}

contents <- function(place) {
  names <- grep(housekeeping, names(place), value = TRUE, invert = TRUE)
  bindings(names[!vapply(names, bindingIsActive, TRUE, place)], place)
}

watch <- function(places) {
  watched <<- c(watched, lapply(unique(places), function(place) {
    store <- eval(place, baseenv())
    list(place = place, store = store, before = if (is.environment(store)) contents(store))
  }))
}

watch_package <- function(package, names) {
  if (package == "base") return()
  exports <- getNamespaceInfo(package, "exports")
  exported <- names[vapply(names, exists, TRUE, exports, inherits = FALSE)]
  for (name in setdiff(exported, own_settings)) {
    key <- paste0(package, "::", name)
    if (is.null(places_by_name[[key]])) places_by_name[[key]] <- places_of(package, name)
    if (length(places_by_name[[key]])) watch(places_by_name[[key]])
    if (has_getter(exports, package, name)) noted$setters[[key]] <- c(package, name)
  }
}

watch_packages <- function(expression) {
  watched <<- list()
  names <- names_reached(expression)
  noted$names <- union(noted$names, names)
  intrudes <- any(names %in% intruders)
  words <- if (intrudes || any(names %in% loaders)) union(names, words_in(expression))
  if (intrudes) watch(intruded_places(words))
  attached <- substring(grep("^package:", setdiff(search(), origins$search), value = TRUE), 9)
  loaded <- intersect(words, loadedNamespaces())
  for (package in union(attached, loaded)) watch_package(package, names)
  # The expression may load a package and then configure it.
  hooks <<- vapply(setdiff(words, loadedNamespaces()), packageEvent, "", "onLoad")
  on_load <- structure(class = "watcher", function(package, ...) {
    quietly(watch_package(package, names))
    if (intrudes) quietly(watch(intruded_places(words)))
  })
  for (hook in hooks) setHook(hook, on_load)
}

getter_of <- function(package, name) getExportedValue(package, sub("^set", "get", name))

has_getter <- function(exports, package, name) {
  startsWith(name, "set") && exists(sub("^set", "get", name), exports, inherits = FALSE) &&
    all(nzchar(as.character(formals(getter_of(package, name)))))
}

note_changes <- function() {
  for (hook in hooks) {
    others <- Filter(function(each) !inherits(each, "watcher"), getHook(hook))
    if (length(others)) setHook(hook, others, "replace") else rm(list = hook, envir = .userHooksEnv)
  }
  hooks <<- character()
  for (each in watched) {
    if (is.null(each$before) || grepl(housekeeping, deparse1(each$place))) next
    now <- contents(each$store)
    if (identical(now, each$before)) next
    for (key in union(names(each$before), names(now))) {
      # A package that was loaded meanwhile registers its methods as promises.
      if (is_promise(now[key]) || identical(now[key], each$before[key])) next
      note_change(each$place, key)
    }
  }
  watched <<- list()
}

note_change <- function(place, key) {
  noted$changed[[paste0(label_of(place), "$", key)]] <- list(place, key)
}

label_of <- function(place) {
  gsub('asNamespace\\("([^"]+)"\\)\\[\\["([^"]+)"]]', "\\1:::\\2", deparse1(place))
}

# Snapshots store these four functions' names and arguments.
put_binding <- function(place, key, held) {
  store <- eval(place, baseenv())
  is_there <- exists(key, store, inherits = FALSE)
  if (is_there && bindingIsLocked(key, store)) {
    unlockBinding(key, store)
    on.exit(lockBinding(key, store))
  }
  if (length(held)) list2env(held, store) else if (is_there) rm(list = key, envir = store)
}

call_setter <- function(package, name, value) {
  getter <- getter_of(package, name)
  if (!identical(getter(), value)) call_export(package, name, value)
  if (!identical(getter(), value)) stop("its setter does not take what its getter gave")
}

call_export <- function(package, name, value) getExportedValue(package, name)(value)

set_jit_level <- function(level) assign("jit_level", level, driver)

# Finds the cells' functions inside packages, whichever way they got there.
note_planted <- function() {
  loaded <- loadedNamespaces()
  places <- lapply(loaded, in_namespace, name = ".__S3MethodsTable__.")
  if (any(noted$names %in% intruders)) {
    places <- c(places, lapply(setdiff(loaded, "base"), function(name) call("asNamespace", name)))
  }
  for (place in places) {
    held <- contents(eval(place, baseenv()))
    for (key in names(held)[vapply(held, typeof, "") == "closure"]) {
      if (is_from_cells(held[[key]])) note_change(place, key)
    }
  }
}

is_from_cells <- function(value) {
  typeof(value) == "closure" && identical(topenv(environment(value)), globalenv())
}

# By label, each call that brings a setting back.
package_settings <- function() {
  note_planted()
  saved_call <- function(action, ...) list(action = action, arguments = list(...))
  calls <- lapply(noted$changed, function(change) {
    store <- eval(change[[1]], baseenv())
    held <- bindings(intersect(change[[2]], names(store)), store)
    saved_call("put_binding", change[[1]], change[[2]], held)
  })
  for (key in names(noted$setters)) {
    setter <- noted$setters[[key]]
    value <- quietly(getter_of(setter[1], setter[2])())
    if (!is.null(value)) calls[[key]] <- saved_call("call_setter", setter[1], setter[2], value)
  }
  export <- function(package, name, value) {
    calls[[paste0(name, "()")]] <<- saved_call("call_export", package, name, value)
  }
  if (Sys.umask() != origins$mask) export("base", "Sys.umask", Sys.umask())
  calls[["enableJIT()"]] <- saved_call("set_jit_level", jit_level)
  if ("palette" %in% noted$names) export("grDevices", "palette", grDevices::palette())
  if (isNamespaceLoaded("ggplot2")) {
    export("ggplot2", "theme_set", ggplot2::theme_get())
    # ggsave() saves this plot by default.
    export("ggplot2", "set_last_plot", ggplot2::last_plot())
  }
  calls
}

# The work of cells that no variable holds, and that ends with the kernel.
leftovers <- function(temporary) {
  added <- if ("attach" %in% noted$names) setdiff(search(), origins$search)
  attached <- grep("^package:", added, value = TRUE, invert = TRUE)
  devices <- sprintf("%s()", names(grDevices::dev.list()))
  stores <- lapply(noted$stores, eval, baseenv())
  is_store <- function(name) any(vapply(stores, identical, TRUE, peek(name)))
  borrowed <- Filter(is_store, if (length(stores)) ls(globalenv()))
  files <- list.files(grep("tmp$", temporary, value = TRUE), full.names = TRUE)
  files <- files[utils::file_test("-f", files)]
  if (any(c("tempfile", "tempdir") %in% noted$names)) {
    files <- c(files, list.files(tempdir(), full.names = TRUE))
  }
  generator <- intersect(RNGkind(), c("Box-Muller", "user-supplied"))
  callbacks <- if (any(grepl("^(addT|t)askCallback", noted$names))) getTaskCallbackNames()
  c(
    lapply(sprintf("addTaskCallback(%s)", callbacks), skip, "R cannot give its function back"),
    lapply(sprintf("autoload(%s)", ls(.AutoloadEnv)), skip, "it is on the search path"),
    lapply(sprintf("RNGkind(%s)", generator), skip, "part of its state is not in .Random.seed"),
    lapply(sprintf("attach(%s)", attached), skip, "it is on the search path"),
    lapply(devices, skip, "the graphics device is still open, and ends with this kernel"),
    lapply(borrowed, skip, "it is a package's own environment, and comes back as a copy"),
    lapply(files, skip, "it is in a temporary folder, which ends with this kernel")
  )
}
