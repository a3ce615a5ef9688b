# Prints pairs of trees, and what dendextend and ape make of them.

set.seed(1)

newick <- function(tree) ape::write.tree(ape::as.phylo(tree), digits = 15)

dendrograms <- function(first, second) {
  pair <- dendextend::intersect_trees(
    as.dendrogram(first), as.dendrogram(second),
    warn = FALSE
  )
  cuts <- lapply(pair, function(tree) {
    dendextend::cutree(tree, 4)[labels(pair[[1]])]
  })
  list(
    trees = c(newick(first), newick(second)),
    cophenetic = dendextend::cor_cophenetic(pair[[1]], pair[[2]]),
    bakers_gamma = dendextend::cor_bakers_gamma(pair[[1]], pair[[2]]),
    robinson_foulds = c(dendextend::dist.dendlist(pair)),
    fowlkes_mallows = c(dendextend::FM_index(cuts[[1]], cuts[[2]])),
    entanglement = dendextend::entanglement(pair),
    step2side = dendextend::entanglement(
      dendextend::untangle(pair, method = "step2side")
    )
  )
}

methods <- function(points, first, second) {
  dendrograms(hclust(dist(points), first), hclust(dist(points), second))
}

cloud <- function(items, columns) {
  labels <- paste0("i", seq_len(items))
  matrix(rnorm(items * columns), items, dimnames = list(labels))
}

blurred <- function(items, noise, method) {
  points <- cloud(items, 3)
  other <- points + noise * cloud(items, 3)
  dendrograms(hclust(dist(points), method), hclust(dist(other), method))
}

phylogenies <- function(first, second) {
  common <- intersect(first$tip.label, second$tip.label)
  pair <- lapply(list(first, second), ape::keep.tip, common)
  paths <- lapply(pair, function(tree) {
    as.dist(ape::cophenetic.phylo(tree)[common, common])
  })
  list(
    trees = c(newick(first), newick(second)),
    cophenetic = cor(paths[[1]], paths[[2]]),
    robinson_foulds = c(ape::dist.topo(
      ape::unroot(pair[[1]]), ape::unroot(pair[[2]])
    ))
  )
}

states <- scale(USArrests)
cars <- scale(mtcars)
rownames(states) <- make.names(rownames(states))
rownames(cars) <- make.names(rownames(cars))
phylogeny <- ape::rtree(40, rooted = FALSE)
noisy_paths <- ape::cophenetic.phylo(phylogeny) + as.matrix(dist(cloud(40, 5)))

cat(jsonlite::toJSON(auto_unbox = TRUE, digits = NA, list(
  dendrograms = list(
    states = methods(states, "average", "ward.D2"),
    states_chained = methods(states, "single", "complete"),
    cars = methods(cars, "complete", "average"),
    cars_chained = methods(cars, "ward.D2", "single"),
    cars_pruned = dendrograms(
      hclust(dist(cars[-(1:4), ])), hclust(dist(cars[-(9:11), 1:6]))
    ),
    small = blurred(9, 1, "average"),
    near = blurred(60, 0.2, "ward.D2"),
    far = blurred(40, 1, "complete"),
    chained = blurred(30, 0.5, "single"),
    unrelated = blurred(25, 100, "average"),
    large = blurred(100, 0.4, "average")
  ),
  phylogenies = list(
    inferred = phylogenies(phylogeny, ape::nj(noisy_paths)),
    pruned = phylogenies(phylogeny, ape::rtree(30, rooted = FALSE)),
    unresolved = phylogenies(phylogeny, ape::di2multi(phylogeny, 0.3))
  )
)))
