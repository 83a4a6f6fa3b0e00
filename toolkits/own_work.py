from collections.abc import Hashable

from toolkits.effects import Stakes


class OwnWork(set[Hashable]):
    """What the agent has done in an app. To undo it leaves things as the user had them."""

    def undoing(self, key: Hashable, otherwise: Stakes) -> Stakes:
        return Stakes.HARMLESS if key in self else otherwise
