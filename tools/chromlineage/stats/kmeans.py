"""k-means clustering that gives the same result on any number of threads."""

import warnings

from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.threads import set_thread_count


def fit_kmeans(
    points: FloatArray, cluster_count: int, *, seed: int, start_count: int = 1, max_iterations: int = 300
) -> tuple[IntArray, FloatArray]:
    """Return the label of each row of `points` and the centers, from the best of `start_count` k-means++ starts.

    Some clusters stay empty if fewer than `cluster_count` points are distinct.
    """
    from sklearn import config_context
    from sklearn.cluster import KMeans

    model = KMeans(cluster_count, n_init=start_count, max_iter=max_iterations, random_state=seed % 2**32)
    # The import loads OpenMP after the step has set its thread limit, so the limit is applied again.
    with (
        set_thread_count(1),
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Number of distinct clusters")
        return model.fit_predict(points), model.cluster_centers_
