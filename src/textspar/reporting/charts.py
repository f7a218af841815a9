"""The geometry of a line chart. templates/chart.html draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

#: The side of the square that lines are drawn in, before it is stretched to fit the page.
SIDE = 1000


@dataclass(frozen=True)
class Axis:
    title: str
    #: The label of each value. The axis runs from the first to the last.
    ticks: dict[float, str]
    log: bool = False

    @classmethod
    def of_shares(cls, title: str) -> "Axis":
        return cls(title, {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)})

    @classmethod
    def of_counts(cls, title: str, most: float) -> "Axis":
        """A log scale from 1 to a round number that reaches `most`."""
        decades = math.ceil(math.log10(max(most, 10)))
        steps = (1, 3) if decades <= 3 else (1,)
        rounds = [step * 10**power for power in range(decades + 1) for step in steps]
        end = min(value for value in rounds if value >= max(most, 10))
        return cls(title, {value: f"{value:,}" for value in rounds if value <= end}, log=True)

    def position(self, value: float) -> float:
        """From 0 at the start of the axis to 1 at its end."""
        scale = math.log if self.log else float
        low, high = scale(min(self.ticks)), scale(max(self.ticks))
        return (scale(value) - low) / (high - low)


@dataclass(frozen=True)
class Line:
    name: str
    points: Sequence[tuple[float, float]]
    #: Follows the name in the legend.
    note: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    #: A line's place here picks its colour and dashes, so one without points keeps the others' in step.
    lines: Sequence[Line]
    #: Each value holds until the next point.
    steps: bool = False

    def corners(self, line: Line) -> list[tuple[int, int]]:
        """Where the line goes, from the top left, leaving out moves too small to see."""
        points = list(line.points)
        if self.steps:
            points[1:] = [p for (_, before), (x, y) in pairwise(points) for p in ((x, before), (x, y))]
        scaled = [(round(SIDE * self.x.position(x)), round(SIDE * (1 - self.y.position(y)))) for x, y in points]
        return scaled[:1] + [point for before, point in pairwise(scaled) if point != before]
