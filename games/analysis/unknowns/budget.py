"""The bound on the work. It counts steps and not time, so that the same record always gets the same answer."""

# A step is a move made or a card tried. Other work is charged as the steps that take about as long.
STEPS_FOR_A_DEAL = 100_000
STEPS_FOR_A_REQUEST = 300_000


class OutOfStepsError(Exception):
    pass


class Budget:
    def __init__(self, steps: int, whole: "Budget | None" = None) -> None:
        self.left, self._whole = steps, whole

    def part(self, steps: int) -> "Budget":
        """At most so many of these steps. What the part does not use stays here."""
        return Budget(min(steps, self.left), self)

    def spend(self, steps: int = 1) -> None:
        if steps > self.left:
            raise OutOfStepsError
        self.left -= steps
        if self._whole:
            self._whole.spend(steps)
