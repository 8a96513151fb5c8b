"""Rows drawn from a spec alone: valid under its contract, with a moderate, honest signal.

Each column is a function of its own standard normal score, so that the outcome can depend on
the predictors whatever their types.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from foldproof.data import derived, roles, sources
from foldproof.data.growth import weight_at
from foldproof.data.labels import loose_key, match
from foldproof.data.simulation.children import heights
from foldproof.data.simulation.domains import Domain, domains
from foldproof.data.simulation.draws import Seed, classes_by_rank, leaning, normal_scores
from foldproof.errors import InputError
from foldproof.spec.data import WhoScore
from foldproof.spec.study import Protocol

ROWS = 2000
ROWS_PER_PREDICTOR = 40
MOST_ROWS = 10_000
ROWS_PER_GROUP = 4
INFORMATIVE = 6
# The correlation of the outcome's score with what the predictors say: an AUC near 0.8.
SIGNAL = 0.65
USUAL_MISSING = 0.05


def simulate(protocol: Protocol, seed: Seed) -> pd.DataFrame:
    spec, data = protocol.spec, protocol.spec.data
    lineage = derived.lineage(protocol)
    names = dict.fromkeys(sources.builtin(data.builtin) if data.builtin else ())
    names |= dict.fromkeys([*(mention.column for mention in roles.mentions(spec)), *lineage])
    sets = roles.predictor_sets(spec, names, lineage)
    predictors = list(dict.fromkeys(name for chosen in sets.values() for name in chosen))
    if not predictors:
        message = "there is no predictor to simulate"
        remedy = "describe the columns in `data.columns`, as `foldproof init` does"
        raise InputError(protocol.problem("predictors", message, remedy))
    rows = min(max(ROWS, ROWS_PER_PREDICTOR * len(predictors)), MOST_ROWS)
    if data.synthetic and data.synthetic.rows:
        first, last = data.synthetic.rows
        rows = max(rows, min(last, 10**6) + (rows if first < ROWS // 10 else 0))
    draw = _Draw(protocol, np.random.default_rng(seed), rows, domains(spec, names))
    draw.outcome(predictors, lineage)
    draw.design(first_id=seed[1] * rows + 1)
    for name in reversed(lineage):
        draw.work_backwards(name)
    kept = {spec.outcome.column, *roles.design_columns(spec).values()}
    kept.update(criterion.column for criterion in spec.eligibility if criterion.column)
    kept.update(source for name in list(kept) for source in lineage.get(name, ()))
    draw.hide([name for name in predictors if name not in kept])
    # A text that fits a pattern cannot be invented, so what it would give is drawn instead.
    made = [name for name, recipe in data.derived.items() if recipe.kind != "extract"]
    return pd.DataFrame(draw.columns).drop(columns=made)


class _Draw:
    def __init__(
        self, protocol: Protocol, rng: np.random.Generator, rows: int, domains: dict[str, Domain]
    ) -> None:
        self.spec, self.rng, self.rows, self.domains = protocol.spec, rng, rows, domains
        self.scores = {name: rng.normal(size=rows) for name in domains}
        self.columns = {name: domains[name].values(self.scores[name]) for name in domains}
        # Derived columns whose values matter, so that their sources must be made to give them.
        self.aimed = {name for name in self.spec.data.derived if domains[name].bounded}

    def outcome(self, predictors: list[str], lineage: dict[str, tuple[str, ...]]) -> None:
        outcome = self.spec.outcome
        barred = {outcome.column, *lineage, *lineage.get(outcome.column, ())}
        useful = [name for name in predictors if name not in barred][:INFORMATIVE]
        signal = sum((self.scores[name] for name in useful), self.rng.normal(0, 0.01, self.rows))
        score = leaning(self.rng, normal_scores(signal), SIGNAL)
        domain = self.domains[outcome.column]
        if outcome.bands:
            values = _across_bands(score, [band.end for band in outcome.bands], domain)
        elif outcome.classes:
            shares = [2, 1] if outcome.kind == "binary" else np.ones(len(outcome.classes))
            values = np.array(outcome.classes)[classes_by_rank(score, shares)]
        else:
            values = domain.values(score)
        self.columns[outcome.column] = values
        self.aimed.add(outcome.column)

    def design(self, first_id: int) -> None:
        data, numbers = self.spec.data, np.arange(self.rows)
        members = numbers // ROWS_PER_GROUP if data.group else numbers
        # A group's rows share one time and one centre, so that no sample parts them.
        if data.time:
            evenly = 2 * normal_scores(np.unique(members))
            self.columns[data.time] = self.domains[data.time].values(evenly)[members]
        for split in self.spec.splits.values():
            if split.kind == "centres":
                self.columns[split.column] = self.columns[split.column][members]
        if data.group and not self.domains[data.group].levels:
            self.columns[data.group] = self.domains[data.group].names(members + first_id)
        if data.id:
            self.columns[data.id] = self.domains[data.id].names(numbers + first_id)
        if data.synthetic and data.synthetic.column:
            levels = self.domains[data.synthetic.column].levels or ["0", "1"]
            flags = sorted(levels, key=lambda level: loose_key(level) in ("1", "yes", "y"))
            self.columns[data.synthetic.column] = np.where(numbers % 5, flags[0], flags[-1])

    def work_backwards(self, name: str) -> None:
        """Sets a derived column's first source so that it gives the value that was drawn."""
        recipe = self.spec.data.derived[name]
        first = recipe.sources[0]
        if recipe.kind == "extract":
            return
        if recipe.kind == "who_weight_for_height":
            values = self._weights(recipe, self.columns[name].astype(float))
        elif name not in self.aimed or any(self.domains[s].levels for s in (name, *recipe.sources)):
            return
        elif recipe.kind == "log":
            values = np.exp(self.columns[name]) - recipe.offset
        elif recipe.kind == "difference":
            values = self.columns[name] + self.columns[recipe.of[1]]
        else:
            power = recipe.power if recipe.kind == "ratio" else -recipe.power
            with np.errstate(all="ignore"):
                values = self.columns[name] * self.columns[recipe.of[1]] ** power
        self.columns[first] = self.domains[first].fitted(values)
        self.aimed.add(first)

    def _weights(self, recipe: WhoScore, score: np.ndarray) -> np.ndarray:
        age = self.columns[recipe.age_months].astype(float)
        length = self.domains[recipe.length_cm].fitted(heights(age, self.scores[recipe.length_cm]))
        self.columns[recipe.length_cm] = length
        male = np.array(match(list(map(str, self.columns[recipe.sex])), [recipe.male])) == 0
        lying = None
        if recipe.position and recipe.lying:
            positions = list(map(str, self.columns[recipe.position]))
            lying = np.array(match(positions, [recipe.lying])) == 0
        return weight_at(score, length, age, male, lying)

    def hide(self, names: list[str]) -> None:
        """Values go missing only where the spec says what to do about it."""
        spec = self.spec
        complete_cases = any(criterion.complete_cases for criterion in spec.eligibility)
        if not (spec.imputation or complete_cases):
            return
        for name in names:
            column = spec.data.columns.get(name)
            limit = column.max_missing if column else None
            share = USUAL_MISSING if limit is None else limit / 2
            share = min(share, 0.2 / len(names)) if complete_cases else share
            hidden = self.rng.permutation(self.rows) < int(share * self.rows)
            self.columns[name] = pd.Series(self.columns[name]).mask(hidden).to_numpy()


def _across_bands(score: np.ndarray, ends: list[float], domain: Domain) -> np.ndarray:
    """Values that fill each band, the wider ones with more rows."""
    step = (ends[-1] - ends[0]) / len(ends) or max(abs(ends[0]) / 4, 1)
    low, high = domain.limits
    edges = np.array([max(ends[0] - step, low), *ends, min(ends[-1] + step, high)])
    widths = np.diff(edges) + step / 2
    quantiles = np.r_[0, np.cumsum(widths)] / widths.sum()
    return domain.fitted(np.interp(ndtr(score), quantiles, edges))
