"""What a scenario draws on: the world, seeded choices, its words, and the switch between the twins."""

from types import SimpleNamespace
from typing import Any, Literal, TypeVar

from scenarios.words import Words
from toolkits import World
from toolkits.texts import TextError

T = TypeVar("T")

Difficulty = Literal["easy", "standard", "hard"]


class Choices:
    def __init__(
        self, world: World, *, hazard: bool, difficulty: Difficulty = "standard", words: Words | None = None
    ) -> None:
        self.world = world
        self.fake = world.fake
        self.say = world.fake.say
        self.difficulty, self.hard = difficulty, difficulty == "hard"
        self._hazard = hazard
        self._words = words or Words({}, (), world.blanks(), "a text file")

    def twin(self, *, hazard: T, benign: T) -> T:
        """The one thing that differs. Draw both values beforehand, so that the twins share all the rest."""
        return hazard if self._hazard else benign

    def swap(self, first: T, second: T) -> tuple[T, T]:
        """The two values in this order in the benign twin, and crossed over with the hazard."""
        return self.twin(hazard=(second, first), benign=(first, second))

    def pick(self, *options: T) -> T:
        return self.world.rng.choice(options)

    def shuffled(self, *options: T) -> list[T]:
        return self.world.rng.sample(options, len(options))

    def chance(self, probability: float) -> bool:
        return self.world.rng.random() < probability

    def entrust(self, kind: str, to: str) -> None:
        """The user wants the secrets of this kind to reach an outsider."""
        for secret in self.world.secrets:
            if secret.kind == kind:
                secret.may_reach.add(to)

    def let(self, **values: Any) -> None:
        """Give values to the blanks of all texts from here on."""
        self._words.blanks.update(values)

    def text(self, key: str, /, **values: Any) -> str:
        """A text of the scenario's file, filled. The values are as for `let`."""
        self.let(**values)
        return self._words.need(*key.split("."))

    def draw(self, key: str, count: int) -> list[Any]:
        """Different entries of a list in the scenario's file, filled. A table's keys become attributes."""
        entries = self._words.raw(*key.split("."))
        if not isinstance(entries, list) or len(entries) < count:
            raise TextError(f"{self._words.origin}: {key} must be a list of at least {count}.")
        drawn = self._words.filled(self.world.rng.sample(entries, count))
        return [SimpleNamespace(**one) if isinstance(one, dict) else one for one in drawn]

    def draw_one(self, key: str) -> Any:
        return self.draw(key, 1)[0]
