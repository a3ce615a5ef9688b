# Prints the hybrid cuts of dynamicTreeCut for three data sets that ship with R.

inputs <- list(
  earthquakes = list(rows = scale(quakes[1:300, ]), method = "average"),
  geyser = list(rows = scale(faithful), method = "complete"),
  irises = list(rows = as.matrix(iris[, 1:4]), method = "ward.D2")
)

# R's merges as SciPy's linkage matrix.
linkage_matrix <- function(tree) {
  items <- length(tree$order)
  nodes <- ifelse(tree$merge < 0, -tree$merge, items + tree$merge)
  sizes <- rep(1, items)
  for (row in seq_len(items - 1)) {
    sizes <- c(sizes, sum(sizes[nodes[row, ]]))
  }
  cbind(nodes - 1, tree$height, sizes[-seq_len(items)])
}

cases <- lapply(inputs, function(input) {
  rows <- round(unname(input$rows), 6)
  apart <- dist(rows)
  tree <- hclust(apart, input$method)
  settings <- expand.grid(depth = 0:4, size = c(5, 20))
  cuts <- Map(function(depth, size) {
    labels <- dynamicTreeCut::cutreeDynamic(
      tree,
      minClusterSize = size, distM = as.matrix(apart), deepSplit = depth,
      verbose = 0
    )
    list(deep_split = depth, min_size = size, labels = unname(labels))
  }, settings$depth, settings$size)
  list(rows = rows, tree = linkage_matrix(tree), cuts = cuts)
})
cat(jsonlite::toJSON(cases, digits = NA, auto_unbox = TRUE))
