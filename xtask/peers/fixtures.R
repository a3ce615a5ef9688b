# Prints R's results for the inputs in the given file and for seeded ones.

inputs <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1])
set.seed(1)

methods <- c(
  "single", "complete", "average", "mcquitty", "ward.D", "ward.D2",
  "centroid", "median"
)
apart <- dist(inputs$points)
trees <- sapply(methods, simplify = FALSE, function(method) {
  # These two want squared distances, and give squared heights.
  power <- if (method %in% c("centroid", "median")) 2 else 1
  tree <- hclust(apart^power, method)
  list(
    merge = tree$merge, height = tree$height^(1 / power), order = tree$order,
    cut = cutree(tree, 5)
  )
})

gappy <- inputs$rows
gappy[cbind(c(1, 2, 5, 5, 9), c(1, 3, 2, 4, 1))] <- NA
gappy[c(3, 4), 5] <- 0
kinds <- c("euclidean", "manhattan", "maximum", "canberra", "binary")
pairwise <- sapply(kinds, simplify = FALSE, function(kind) c(dist(gappy, kind)))
pairwise[["minkowski 3"]] <- c(dist(gappy, "minkowski", p = 3))
pairwise$correlation <- c(as.dist(1 - cor(t(gappy), use = "pairwise")))

mixed <- data.frame(
  size = gappy[, 1], weight = gappy[, 2],
  colour = factor(sample(c("red", "None", "blue", NA), 12, replace = TRUE)),
  sold = factor(sample(c("yes", "no"), 12, replace = TRUE))
)

start <- ape::rtree(12, br = NULL)
shuffled <- lapply(1:21, function(i) {
  tree <- start
  swapped <- sample(12, 2)
  tree$tip.label[swapped] <- tree$tip.label[rev(swapped)]
  tree
})
class(shuffled) <- "multiPhylo"
together <- outer(trees$average$cut, trees$average$cut, "==")
square <- as.matrix(apart)

cat(jsonlite::toJSON(digits = NA, auto_unbox = TRUE, na = "null", list(
  trees = trees,
  gappy = gappy,
  pairwise = pairwise,
  mixed = paste(capture.output(write.csv(mixed)), collapse = "\n"),
  gower = c(cluster::daisy(mixed, "gower")),
  pcoa = unname(cmdscale(dist(inputs$points, "manhattan"))),
  dunn = min(square[!together]) / max(square[together]),
  newick = ape::write.tree(shuffled),
  rooted = ape::write.tree(ape::consensus(shuffled, p = 0.5, rooted = TRUE)),
  unrooted = ape::write.tree(ape::consensus(shuffled, p = 0.5, rooted = FALSE)),
  robinson_foulds = c(ape::dist.topo(
    ape::unroot(shuffled[[1]]), ape::unroot(shuffled[[2]])
  ))
)))
