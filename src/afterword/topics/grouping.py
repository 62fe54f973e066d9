"""Puts openings into known topics, and finds new topics among the rest."""

import numpy as np
from numpy.typing import NDArray

from afterword.topics.embedder import Vectors, unit

NO_TOPIC = -1
SMALLEST_TOPIC = 3
MAX_COMPARED = 1_000  # Clustering compares every pair of openings, so it looks at no more than this.

# Cosine similarities, chosen with `benchmarks/topics.py`.
_WITHIN_A_TOPIC = 0.51  # Between two openings of a new topic, on average.
_TO_JOIN = 0.61  # Between an opening and the centroid of the topic that it joins.
_SAME_TOPIC = 0.75  # Between the centroids of a new cluster and of the known topic that absorbs it.


def centroid_of(vectors: Vectors) -> Vectors:
    return unit(vectors.mean(axis=0))


def group(vectors: Vectors, known: Vectors) -> NDArray[np.intp]:
    """Return each opening's topic: an index into the centroids `known`, a higher number, or `NO_TOPIC`.

    The higher numbers are new topics. Known topics are never split or merged, which keeps them stable.
    """
    topics, centroids = _nearest(vectors, known, _TO_JOIN), known
    rest = np.flatnonzero(topics == NO_TOPIC)
    compared = rest[np.random.default_rng(0).permutation(len(rest))[:MAX_COMPARED]]
    # The more topics there are, the larger a new one must be. That keeps their number readable.
    smallest = max(SMALLEST_TOPIC, len(compared) // 100, len(known) // 5)
    for members in _clusters(vectors[compared], smallest):
        centroid = centroid_of(vectors[compared[members]])[None]
        (topic,) = _nearest(centroid, known, _SAME_TOPIC)
        if topic == NO_TOPIC:
            topic, centroids = len(centroids), np.concatenate([centroids, centroid])
        topics[compared[members]] = topic
    rest = np.flatnonzero(topics == NO_TOPIC)
    topics[rest] = _nearest(vectors[rest], centroids, _TO_JOIN)
    return topics


def _nearest(vectors: Vectors, centroids: Vectors, at_least: float) -> NDArray[np.intp]:
    if not len(centroids):
        return np.full(len(vectors), NO_TOPIC)
    similarity = vectors @ centroids.T
    return np.where(similarity.max(axis=1) >= at_least, similarity.argmax(axis=1), NO_TOPIC)


def _clusters(vectors: Vectors, smallest: int) -> list[NDArray[np.intp]]:
    """Return the members of each cluster, by agglomerative clustering with average linkage.

    Its fixed threshold gives one cluster for traffic about one thing, which HDBSCAN would split.
    """
    if len(vectors) < smallest:
        return []
    from scipy.cluster.hierarchy import fcluster, linkage  # Imported here, since it takes half a second.

    distances = np.maximum(1 - vectors @ vectors.T, 0)[np.triu_indices(len(vectors), 1)]
    labels = fcluster(linkage(distances, "average"), 1 - _WITHIN_A_TOPIC, "distance")
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) >= smallest)]
