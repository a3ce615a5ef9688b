# Times diana on the rows of a CSV file, and prints the height at which each
# pair is parted.

data <- read.csv(commandArgs(trailingOnly = TRUE)[1], header = FALSE)
times <- system.time(fit <- cluster::diana(data, keep.diss = FALSE))
seconds <- times[["elapsed"]]
cat(jsonlite::toJSON(
  list(seconds = seconds, cophenetic = as.vector(cophenetic(as.hclust(fit)))),
  auto_unbox = TRUE, digits = NA
))
