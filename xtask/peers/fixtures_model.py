"""Prints what scikit-learn and SciPy make of rows that were held back, as JSON."""

import json

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestCentroid

generator = np.random.default_rng(17)
rates = generator.gamma(2.0, 8.0, size=(3, 7))
counts = generator.poisson(rates[np.arange(60) % 3] * generator.gamma(8.0, 1 / 8, size=(60, 7)))
fitted, new = counts[:45], counts[45:]

logs = np.log1p(fitted)
mean, deviation = logs.mean(axis=0), logs.std(axis=0, ddof=1)
components = PCA(3).fit((logs - mean) / deviation)
points, new_points = (
    components.transform((np.log1p(rows) - mean) / deviation) for rows in (fitted, new)
)

clusters = fcluster(linkage(points, "ward"), 3, "maxclust")
centroids = NearestCentroid().fit(points, clusters)
radii = [cdist(points[clusters == k], centroids.centroids_)[:, k - 1].max() for k in (1, 2, 3)]
assigned = centroids.predict(new_points)
distances = cdist(new_points, centroids.centroids_).min(axis=1)

stored = {
    "fitted": fitted,
    "new": new,
    "clusters": np.concatenate([clusters, assigned]),
    "distances": distances,
    "novel": (distances > np.take(radii, assigned - 1)).astype(int),
}
print(json.dumps({name: values.tolist() for name, values in stored.items()}))
