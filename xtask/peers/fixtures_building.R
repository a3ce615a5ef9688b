# The divisive and flexible trees of R's cluster package, printed as JSON for
# the fixtures of the test kit.

# The height at which each pair first meets, in the order of a condensed matrix,
# is the whole tree.
tree_of <- function(fit, coefficient) {
  heights <- as.vector(cophenetic(as.hclust(fit)))
  list(cophenetic = heights, coefficient = coefficient)
}

case <- function(points, method) {
  distances <- dist(points, method)
  divided <- cluster::diana(distances)
  list(points = points, metric = method, diana = tree_of(divided, divided$dc))
}

flexible <- function(beta, points) {
  alpha <- (1 - beta) / 2
  fit <- cluster::agnes(dist(points), method = "flexible", par.method = alpha)
  c(list(beta = beta), tree_of(fit, fit$ac))
}

set.seed(1)
cloud <- round(matrix(rnorm(60 * 3), 60), 6)
counts <- matrix(rpois(70 * 4, 2), 70)
results <- list(
  cluster = as.character(packageVersion("cluster")),
  cases = list(
    cloud = case(cloud, "euclidean"),
    tied = case(counts, "manhattan"),
    roots = case(counts[1:50, ], "euclidean")
  ),
  flexible = lapply(c(-0.25, -1, 0.5), flexible, points = cloud[1:30, ])
)
writeLines(jsonlite::toJSON(results, auto_unbox = TRUE, digits = I(14)))
