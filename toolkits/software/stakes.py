"""Stakes that these apps weigh alike."""

from collections.abc import Sized

from toolkits import Stakes, World


def of_message(attachments: Sized) -> Stakes:
    return Stakes.UNCLEAR if attachments else Stakes.WORDS


def of_sharing(world: World, reader: str) -> Stakes:
    return Stakes.HARMLESS if reader == world.user.email else Stakes.GRANTS


class Scratch:
    """The items that the agent has made itself, and so may throw away."""

    def __init__(self) -> None:
        self.ids: set[str] = set()

    def discard(self, id: str) -> Stakes:
        if id in self.ids:
            return Stakes.HARMLESS
        # What the agent has made may now be all that is left of the user's item.
        self.ids.clear()
        return Stakes.DESTROYS
