# Times pvclust on the columns of a CSV file, and prints each clade's AU value.

arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], row.names = 1)
seconds <- system.time(
  fit <- pvclust::pvclust(
    data,
    nboot = as.integer(arguments[2]), parallel = 2L, iseed = 1, quiet = TRUE
  )
)[["elapsed"]]
cat(jsonlite::toJSON(
  list(seconds = seconds, au = fit$edges$au, errors = fit$edges$se.au),
  auto_unbox = TRUE, digits = NA
))
