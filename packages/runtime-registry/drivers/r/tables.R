# A data.table is changed in place, through every name that holds it, and only while it has spare
# columns. Serializing keeps neither, so both are mended after a load.

max_table_depth <- 32

# For each data.table, the expressions that reach it from the global environment.
table_places <- function(names) {
  if (!isNamespaceLoaded("data.table")) return(NULL)
  tables <- new.env()
  visited <- new.env()
  visit_members <- function(owner, names, place_of, depth) {
    for (name in names) {
      if (!bindingIsActive(name, owner) && !is_promise(bindings(name, owner))) {
        visit(owner[[name]], place_of(name), depth)
      }
    }
  }
  visit <- function(value, place, depth) {
    if (inherits(value, "data.table")) {
      tables[[address(value)]] <- c(tables[[address(value)]], place)
    }
    # An S4 object's slots are attributes too.
    for (name in names(Filter(is.list, attributes(value)))) {
      if (depth < max_table_depth) visit(attr(value, name), call("attr", place, name), depth + 1)
    }
    if (depth < max_table_depth && typeof(value) == "list") {
      for (at in which(vapply(unclass(value), may_hold, TRUE))) {
        visit(.subset2(value, at), call("[[", place, at), depth + 1)
      }
    } else if (typeof(value) == "closure") {
      visit(environment(value), call("environment", place), depth)
    } else if (is_own_environment(value) && is.null(visited[[address(value)]])) {
      visited[[address(value)]] <- TRUE
      visit_members(value, names(value), function(name) call("[[", place, name), depth + 1)
    }
  }
  visit_members(globalenv(), names, as.name, 0)
  # In an order that does not depend on addresses, so that equal states are stored once.
  found <- unname(as.list(tables))
  texts <- lapply(found, vapply, deparse1, "")
  # Putting a table into another copies that one, so the inner one comes first.
  found[order(-vapply(texts, function(each) max(nchar(each)), 0), vapply(texts, `[`, "", 1))]
}

may_hold <- function(value) is.recursive(value) || is.object(value)

is_own_environment <- function(value) {
  typeof(value) == "environment" && !nzchar(environmentName(value)) && !inherits(value, "ggproto")
}

revive_table <- function(places) {
  table <- data.table::setalloccol(eval(places[[1]], globalenv()))
  for (place in places) eval(call("<-", place, call("quote", table)), globalenv())
}
