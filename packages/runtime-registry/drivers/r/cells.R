# Takes cells from the host one at a time, and runs them in the global environment.

workspace <- getwd()
top_call <- quote(eval(cell_expression, globalenv()))

# What R's console would provide. Its own View() needs a window.
console <- attach(NULL, name = "kernel:console")
console[["View"]] <- function(x, title) invisible(show_value(x, final = FALSE))

send_error <- function(name, message, calls = character(), heading = "Error") {
  # Longer than the host keeps, so that it sees the need to cut and says so.
  message <- substr(valid_utf8(paste(message, collapse = "\n")), 1, 2^17)
  lines <- c(paste0(heading, ": ", message), sprintf("%d. %s", seq_along(calls), calls))
  send("error", ename = name, evalue = message, traceback = as.list(lines))
}

describe_call <- function(call) substr(deparse(call, nlines = 1), 1, 200)

# The calls between the cell's expression and the error, without the driver's own.
cell_calls <- function(calls) {
  is_top <- function(call) identical(call, top_call)
  top <- Position(is_top, calls, right = TRUE, nomatch = length(calls))
  calls <- utils::head(calls[-seq_len(top)], -1)
  texts <- vapply(utils::tail(calls, 50), describe_call, "")
  texts[!startsWith(texts, ".handleSimpleError(")]
}

print_in_order <- function(...) {
  send("sync")
  cat(..., sep = "", file = stderr())
  send("sync")
}

print_warning <- function(condition) {
  level <- getOption("warn")
  if (level >= 2 || is.null(findRestart("muffleWarning"))) return()
  if (level >= 0) print_in_order("Warning: ", conditionMessage(condition), "\n")
  invokeRestart("muffleWarning")
}

print_message <- function(condition) {
  if (is.null(findRestart("muffleMessage"))) return()
  # rlang ends its messages' lines only when it prints them itself.
  print_in_order(conditionMessage(condition), if (inherits(condition, "rlang_message")) "\n")
  invokeRestart("muffleMessage")
}

# Compiling the driver takes more time than it saves, so R's compiler is on only for cells' code.
jit_level <- compiler::enableJIT(0)

with_jit <- function(work) {
  compiler::enableJIT(jit_level)
  on.exit(jit_level <<- compiler::enableJIT(0))
  work
}

evaluate <- function(code) {
  # Jupyter prints a function as it was typed.
  expressions <- parse(text = code, keep.source = is_rich, encoding = "UTF-8")
  for (index in seq_along(expressions)) {
    cell_expression <- expressions[[index]]
    quietly(watch_packages(cell_expression))
    result <- with_jit(withVisible(eval(cell_expression, globalenv())))
    quietly(note_changes())
    console[[".Last.value"]] <- result$value
    if (result$visible) show_value(result$value, final = index == length(expressions))
    send_finished_plots()
  }
}

repair_folder <- function() {
  tempdir(check = TRUE)
  if (!is.null(getwd())) return()
  dir.create(workspace, showWarnings = FALSE, recursive = TRUE)
  try(setwd(workspace))
  print_in_order("The working folder was deleted. Cells now run in ", workspace, ".\n")
}

# Returns whether the cell failed.
run_cell <- function(code) {
  repair_folder()
  calls <- character()
  failure <- tryCatch(
    withCallingHandlers(
      withRestarts(
        allowInterrupts(evaluate(code)),
        abort = function(message = "The cell was aborted.") list("ERROR", message)
      ),
      warning = print_warning,
      message = print_message,
      error = function(condition) calls <<- cell_calls(sys.calls())
    ),
    error = function(condition) list("ERROR", conditionMessage(condition), calls),
    interrupt = function(condition) {
      list("Interrupt", "The cell was interrupted.", heading = "Interrupt")
    }
  )
  if (!is.null(failure)) quietly(note_changes())
  while (sink.number() > 0) sink()
  sink(type = "message")
  if (!is.null(failure)) do.call(send_error, failure)
  finish_plots()
  repair_folder()
  !is.null(failure)
}

# Whatever goes wrong in the tracking leaves the cell's effects unknown, and no more.
quietly <- function(work) tryCatch(suppressWarnings(work), error = function(problem) NULL)

serve <- function() {
  # stop() with a condition that is no error, a caught warning say, passes every error handler and
  # would end R.
  options(error = quote(base::invokeRestart("abort", base::trimws(base::geterrmessage()))))
  watch_plots()
  watch_displays()
  note_origins()
  failed <- FALSE
  effects <- NULL
  suspendInterrupts(repeat {
    send("idle", failed = failed, effects = effects)
    request <- read_request()
    # An interrupt that came too late for the last request is not meant for this one.
    tryCatch(allowInterrupts(Sys.sleep(0)), interrupt = function(condition) NULL)
    send("started")
    effects <- NULL
    if (request$verb %in% c("save", "load")) {
      answer(request$verb, request$text)
    } else if (request$verb == "variables") {
      send("report", report = quietly(list_variables()))
    } else if (endsWith(request$verb, "+")) {
      before <- quietly(begin_tracking())
      failed <- run_cell(request$text)
      effects <- quietly(end_tracking(request$text, before, failed))
    } else {
      failed <- run_cell(request$text)
    }
  })
}
