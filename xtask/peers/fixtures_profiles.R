# Prints as JSON how FactoMineR describes clusters by categories and numbers.

set.seed(17)
count <- 240
cluster <- rep_len(1:3, count)
colour <- ifelse(runif(count) < 0.4, cluster, sample(4, count, replace = TRUE))
colour[cluster == 3] <- 5
size <- round(rnorm(count, mean = cluster / 3), 2)

items <- data.frame(
  cluster = factor(cluster), colour = factor(colour), size = size
)
described <- FactoMineR::catdes(items, num.var = 1, proba = 1)

of_colours <- function(table) {
  rows <- table[paste0("colour=", 1:5), ]
  list(
    share = rows[, "Mod/Cla"] / 100,
    overall = rows[, "Global"] / 100,
    test_value = rows[, "v.test"]
  )
}

stored <- list(
  cluster = cluster,
  colour = colour,
  size = size,
  colours = unname(lapply(described$category, of_colours)),
  size_test_value = unname(
    sapply(described$quanti, function(table) table["size", "v.test"])
  )
)
cat(jsonlite::toJSON(stored, digits = NA, na = "null"), "\n", sep = "")
