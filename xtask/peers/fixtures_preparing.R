# Prints vegan's transforms and distances, and daisy's weighted Gower, as JSON.

meadows <- as.matrix(read.csv("examples/data/meadows.csv", row.names = 1)[, -1])
counts <- unname(meadows[1:7, ])
standardised <- function(...) unname(as.matrix(vegan::decostand(...))[, ])

transforms <- list(
  total = standardised(counts, "total"),
  hellinger = standardised(counts, "hellinger"),
  chord = standardised(counts, "normalize"),
  `add:0.5,clr` = standardised(counts, "clr", pseudocount = 0.5),
  rank = standardised(counts, "rank", MARGIN = 2),
  centre = unname(scale(counts, scale = FALSE)[, ]),
  `total:100,log1p` = log1p(100 * standardised(counts, "total")),
  `add:1,log` = log(counts + 1),
  `add:1,log2` = log2(counts + 1),
  `add:1,log10` = log10(counts + 1),
  `centre,rank` = apply(counts, 2, rank),
  sqrt = sqrt(counts)
)

customers <- read.csv(
  "examples/data/customers.csv",
  row.names = 1, stringsAsFactors = TRUE
)[1:12, ]
customers$plan <- ordered(customers$plan, c("basic", "plus", "premium"))
customers$spend[3] <- NA
customers$channel[5] <- NA

stored <- list(
  counts = counts,
  transforms = transforms,
  hellinger = as.vector(vegan::vegdist(meadows, "hellinger")),
  chord = as.vector(vegan::vegdist(meadows, "chord")),
  abs_correlation = as.vector(as.dist(1 - abs(cor(t(counts))))),
  customers = paste(capture.output(write.csv(customers)), collapse = "\n"),
  gower = as.vector(
    cluster::daisy(customers, "gower", weights = c(1, 2, 0, 0.5, 3))
  )
)
cat(jsonlite::toJSON(stored, digits = I(17), auto_unbox = TRUE), "\n", sep = "")
