# Times Baker's gamma of two trees in JSON, and prints it.

trees <- lapply(commandArgs(trailingOnly = TRUE), function(path) {
  as.dendrogram(structure(jsonlite::fromJSON(path), class = "hclust"))
})
invisible(loadNamespace("dendextend"))
seconds <- system.time(
  gamma <- dendextend::cor_bakers_gamma(trees[[1]], trees[[2]])
)[["elapsed"]]
cat(jsonlite::toJSON(
  list(seconds = seconds, gamma = gamma),
  auto_unbox = TRUE, digits = NA
))
