"""Turns predictions and a cohort into the record's statistical tables."""

from foldproof.runner.assessment.description import describe
from foldproof.runner.assessment.performance import assess
from foldproof.runner.assessment.sufficiency import sizes

__all__ = ["assess", "describe", "sizes"]
