"""The tables that a record may hold, by name, and their columns. Any may be absent."""

KEY = ("predictor_set", "model", "sample")
INTERVAL = ("estimate", "low", "high")

# Aggregates, safe to share.
SHARED: dict[str, tuple[str, ...]] = {
    # The first row is the whole file, with nothing excluded.
    "flow": ("reason", "excluded", "remaining"),
    # `part` is training or evaluation; `class` is empty for the total. First repeat only.
    "splits": ("sample", "fold", "part", "class", "n"),
    # Unimputed values. `by` is outcome, or sample for case mix; `group` is "all" or one of
    # those. Numbers fill mean to max; a level of a category fills `level` and `count`.
    "descriptive": (
        *("by", "column", "level", "group", "n", "missing", "count"),
        *("mean", "sd", "median", "q1", "q3", "min", "max"),
    ),
    "descriptive_tests": ("column", "test", "statistic", "p"),
    "missingness": ("column", "missing", "n"),
    # `rows` and `columns` count what the test used: a very large table is sampled.
    "little": ("statistic", "df", "p", "patterns", "rows", "columns"),
    "imputers": (
        *("method", "used", "nrmse", "nmae", "categorical_accuracy"),
        *("macro_f1", "macro_f1_sd", "balanced_accuracy", "macro_auc", "macro_ap"),
    ),
    # Every candidate of every search; `settings` is JSON, `fold` is empty for one shared search.
    "tuning": (*KEY, "fold", "settings", "metric", "mean", "sd", "chosen"),
    # Pooled over the search's folds, where one search served a whole sample and tried few values.
    "tuning_confusion": (*KEY, "settings", "observed", "predicted", "count"),
    # What each model fitted on all development rows was given, library defaults included.
    "settings": ("predictor_set", "model", "estimator", "settings", "threshold"),
    "metrics": (*KEY, "subset", "class", "metric", *INTERVAL, "n"),
    # Why a metric has no estimate or no interval, or how many resamples could not give it.
    "metric_notes": (*KEY, "subset", "class", "metric", "note"),
    "fold_metrics": (*KEY, "repeat", "fold", "metric", "training", "evaluation"),
    # A model that can memorise is scored `out_of_bag`; `low` and `high` are then its percentiles.
    "optimism": (
        *(*KEY, "metric", "apparent", "optimism", "corrected"),
        *("resamples", "out_of_bag", "low", "high"),
    ),
    "confusion": (*KEY, "subset", "observed", "predicted", "count"),
    # `curve` is roc, precision_recall, calibration (groups), calibration_smooth, decision or
    # treat_all.
    "curves": (*KEY, "class", "curve", "x", "y", "low", "high"),
    # `model` less `reference`. `test` is bootstrap, delong, paired_t or corrected_t.
    "comparisons": (*KEY, "reference", "metric", "test", *INTERVAL, "statistic", "p"),
    "centres": (*KEY, "centre", "metric", *INTERVAL, "n"),
    # `centres` counts those pooled; `tau2` is on the metric's pooling scale; `i2` is a share.
    "centres_pooled": (
        *(*KEY, "metric", *INTERVAL),
        *("predicted_low", "predicted_high", "tau2", "i2", "centres"),
    ),
    # The equation in original units: `formula` says how a term is computed from the columns.
    "coefficients": ("predictor_set", "model", "link", "class", "term", "formula", *INTERVAL),
    # `method` is impurity or shap. Shares run from 0 to 1 within a class.
    "importance": ("model", "method", "class", "predictor", "value", "share", "context_share"),
    "lime_stability": ("model", "class", "cases", "jaccard", "sign_concordance", "fidelity"),
    "lime_predictors": ("model", "class", "predictor", "inclusion", "sign_concordance"),
}

# A row for each participant: these never leave `private/`.
PRIVATE: dict[str, tuple[str, ...]] = {
    # `row` is the source position. Classes are coded from 0, with probabilities in further
    # columns p0, p1, ...; `predicted` is NaN for a binary model that has no threshold.
    "predictions": (*KEY, "repeat", "imputation", "fold", "row", "outcome", "predicted"),
    # `rank` is the predictor's value as a quantile among the explained rows, for colour.
    "shap_values": ("model", "row", "class", "predictor", "value", "rank"),
    "profiles": (
        *("model", "row", "observed", "predicted", "probability", "fidelity", "jaccard"),
        *("predictor", "term", "weight", "inclusion", "sign_concordance"),
    ),
}
