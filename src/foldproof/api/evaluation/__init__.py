"""Assesses predictions that were made anywhere."""

from foldproof.api.evaluation.assessing import evaluate

__all__ = ["evaluate"]
