# Runs cells in the global environment. Needs only base R.
#
# R cannot open the host's extra pipes, so requests come on stdin as a byte count, a newline and
# the code. A reply is a marker on stderr, then the marker and a JSON line on stdout.
#
# Everything here lives below the base environment, out of reach of the names that cells define.
local(envir = new.env(parent = baseenv()), {
  arguments <- commandArgs(trailingOnly = TRUE)
  marker <- paste0("\x1e", arguments[1])
  max_figure <- as.numeric(arguments[3])
  plot_folder <- tempfile("plots")
  devices_opened <- 0

  json_string <- function(text) {
    points <- utf8ToInt(iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte"))
    characters <- intToUtf8(points, multiple = TRUE)
    special <- points < 32 | points == 34 | points == 92
    characters[special] <- sprintf("\\u%04x", points[special])
    paste0('"', paste(characters, collapse = ""), '"')
  }

  base64 <- function(bytes) {
    padding <- (-length(bytes)) %% 3
    triples <- colSums(matrix(c(as.integer(bytes), integer(padding)), nrow = 3) * 256^(2:0))
    sextets <- rbind(triples %/% 64^3, triples %/% 64^2, triples %/% 64, triples) %% 64
    alphabet <- charToRaw(paste(c(LETTERS, letters, 0:9, "+", "/"), collapse = ""))
    encoded <- alphabet[sextets + 1]
    encoded[length(encoded) + 1 - seq_len(padding)] <- charToRaw("=")
    rawToChar(encoded)
  }

  reply <- function(type, fields = "") {
    # A diversion left open by a cell would swallow the reply.
    while (sink.number() > 0) sink()
    sink(type = "message")
    cat(marker, file = stderr())
    cat(marker, '{"type":"', type, '"', fields, "}\n", sep = "")
    flush(stderr())
    flush(stdout())
  }

  open_device <- function(...) {
    devices_opened <<- devices_opened + 1
    dir.create(plot_folder, showWarnings = FALSE, recursive = TRUE)
    file <- file.path(plot_folder, sprintf("%06d-%%06d.png", devices_opened))
    grDevices::png(file, width = 840, height = 600, res = 120)
  }

  send_plots <- function() {
    # Files that the cell opened itself, with pdf() say, may be finished by a later cell.
    devices <- as.list(get(".Devices", baseenv()))
    for (number in seq_along(devices)) {
      file <- attr(devices[[number]], "filepath")
      if (isTRUE(startsWith(as.character(file), plot_folder))) try(grDevices::dev.off(number))
    }
    for (file in list.files(plot_folder, full.names = TRUE)) {
      size <- file.size(file)
      if (size > max_figure) {
        reply("truncated")
      } else if (size > 0) {
        data <- base64(readBin(file, "raw", size))
        reply("figure", paste0(',"mimeType":"image/png","data":"', data, '"'))
      }
      unlink(file)
    }
  }

  send_error <- function(name, message, calls) {
    message <- substr(iconv(enc2utf8(paste(message, collapse = "\n")), "UTF-8", "UTF-8", sub = "byte"), 1, 16384)
    lines <- c(paste0(name, ": ", message), sprintf("%d. %s", seq_along(calls), calls))
    reply("error", paste0(
      ',"name":', json_string(name), ',"message":', json_string(message),
      ',"traceback":[', paste(vapply(lines, json_string, ""), collapse = ","), "]"
    ))
  }

  top_call <- quote(eval(cell_expression, globalenv()))

  # The calls between the cell's expression and the error, without the driver's own.
  cell_calls <- function(calls) {
    top <- Position(function(call) identical(call, top_call), calls, right = TRUE, nomatch = length(calls))
    calls <- utils::head(calls[-seq_len(top)], -1)
    texts <- vapply(utils::tail(calls, 50), function(call) substr(deparse(call, nlines = 1), 1, 200), "")
    texts[!startsWith(texts, ".handleSimpleError(")]
  }

  print_warning <- function(condition) {
    level <- getOption("warn")
    if (level >= 2 || is.null(findRestart("muffleWarning"))) return()
    if (level >= 0) cat("Warning: ", conditionMessage(condition), "\n", sep = "", file = stderr())
    invokeRestart("muffleWarning")
  }

  evaluate <- function(code) {
    for (cell_expression in parse(text = code, keep.source = FALSE, encoding = "UTF-8")) {
      result <- withVisible(eval(cell_expression, globalenv()))
      # Printed from the global environment, so that the cell's own methods are found.
      if (result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
    }
  }

  run_cell <- function(code) {
    # An interrupt that came too late for the last cell is not meant for this one.
    tryCatch(allowInterrupts(Sys.sleep(0)), interrupt = function(condition) NULL)
    reply("started")
    calls <- character()
    failure <- tryCatch(
      withCallingHandlers(
        withRestarts(
          allowInterrupts(evaluate(code)),
          abort = function(message = "The cell was aborted.") list("Error", message, character())
        ),
        warning = print_warning,
        error = function(condition) calls <<- cell_calls(sys.calls())
      ),
      error = function(condition) list("Error", conditionMessage(condition), calls),
      interrupt = function(condition) list("Interrupt", "The cell was interrupted.", character())
    )
    send_plots()
    if (!is.null(failure)) do.call(send_error, failure)
  }

  # Opened for each request, since a cell may call closeAllConnections().
  read_request <- function() {
    input <- file("stdin", "rb")
    on.exit(close(input))
    size <- readLines(input, n = 1)
    if (length(size) == 0) quit(save = "no")
    bytes <- readBin(input, "raw", as.integer(size))
    code <- rawToChar(bytes[bytes != 0])
    Encoding(code) <- "UTF-8"
    gsub("\r\n?", "\n", sub("^\ufeff", "", code))
  }

  # stop() with a condition that is no error, a caught warning say, passes every error handler and
  # would end R.
  options(error = quote(base::invokeRestart("abort", base::trimws(base::geterrmessage()))))
  options(device = open_device)
  suspendInterrupts(repeat {
    reply("idle")
    code <- read_request()
    run_cell(code)
  })
})
