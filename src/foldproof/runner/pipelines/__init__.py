"""Produces a record from a scikit-learn or imbalanced-learn estimator."""
