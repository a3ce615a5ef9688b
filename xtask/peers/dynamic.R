# Times the hybrid cut of a tree in JSON, given the distances of the rows of a
# CSV file, at some depths of split. Prints the seconds and clusters of each.

arguments <- commandArgs(trailingOnly = TRUE)
tree <- structure(jsonlite::fromJSON(arguments[1]), class = "hclust")
apart <- as.matrix(dist(read.csv(arguments[2])))
cuts <- lapply(as.integer(arguments[-(1:3)]), function(depth) {
  seconds <- system.time(
    labels <- dynamicTreeCut::cutreeDynamic(
      tree,
      minClusterSize = as.integer(arguments[3]), distM = apart,
      deepSplit = depth, verbose = 0
    )
  )[["elapsed"]]
  list(seconds = seconds, labels = unname(labels))
})
cat(jsonlite::toJSON(cuts, auto_unbox = TRUE, digits = NA))
