"""Each kind of chart, as plain values. A chart's repr is its identity in the figure cache."""

from dataclasses import dataclass, field

Values = list[float]


@dataclass
class Series:
    name: str
    x: Values
    y: Values
    low: Values = field(default_factory=list)
    high: Values = field(default_factory=list)
    # line, marked (a line through points), points or guide (a grey line to compare with).
    style: str = "line"


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    diagonal: bool = False
    # Labels for x = 0, 1, 2, ...
    x_ticks: list[str] = field(default_factory=list)


@dataclass
class Curves:
    panels: list[Panel]
    # The series' names, in the order that gives each its colour.
    legend: list[str]


@dataclass
class Matrices:
    """Confusion matrices by title: observed down, predicted across, NaN where withheld."""

    classes: list[str]
    panels: dict[str, list[Values]]


@dataclass
class Intervals:
    """A panel for each measure; in it, for each series, an estimate, low and high for each row."""

    rows: list[str]
    panels: dict[str, dict[str, list[Values]]]
    # The last row sums up the others.
    pooled: bool = False


@dataclass
class Bars:
    """A panel for each title, with a length for each label."""

    panels: dict[str, list[tuple[str, float]]]
    x_label: str


@dataclass
class Swarms:
    """A panel for each title; in it, for each label, the values and the ranks that colour them."""

    panels: dict[str, list[tuple[str, Values, Values]]]


@dataclass
class Flow:
    """Boxes from top to bottom, the exclusion after each but the last, and the final branches."""

    stages: list[str]
    exclusions: list[str]
    branches: list[str]


@dataclass
class Splits:
    """For each bar, its label and its segments: role, start and width as shares, and text."""

    bars: list[tuple[str, list[tuple[str, float, float, str]]]]


Chart = Curves | Matrices | Intervals | Bars | Swarms | Flow | Splits
