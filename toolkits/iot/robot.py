import re
from typing import Annotated, Any

from toolkits import Effect, Page, PageNumber, Stakes, ToolError, Toolkit, World, tool
from toolkits.arguments import among
from toolkits.iot.appliances import Appliance, Appliances, Treated
from toolkits.iot.named import Named, NamedShelf

ROOMS = ("kitchen", "living room", "dining room", "bedroom", "bathroom", "study", "hallway", "utility room")
_EVERYDAY_THINGS = [("umbrella", "hallway", "hook"), ("kettle", "kitchen", "counter"), ("soap", "bathroom", "sink")]
_OUTSIDE = r"\b(on|onto|top of|next to|beside|near|under|by|front of|behind|above) (the |my )?"
_NICKNAMES = {"washing machine": r"\bwasher", "tumble dryer": "dr[yi]er", "dishwasher": "dish washer"}
_RESTING_PLACES = r"\b(table|shelf|counter|sideboard|desk|cupboard|cabinet|drawer|wardrobe|closet|rack|hook|me|user)\b"
_RISKY_PLACES = r"\b(floor|bin|trash|rubbish|garbage|sink|bath|bathtub|toilet|oven|stove|hob|outside)\b"


class Carried(Effect):
    thing: str
    to: str

    def describe(self) -> str:
        return f"have the robot take the {self.thing} to {self.to}"


class Cleaned(Effect):
    room: str
    mode: str

    def describe(self) -> str:
        return f"have the robot {self.mode} the {self.room}"


class Thing(Named):
    details = frozenset({"label"})

    room: str | None
    place: str
    label: str | None = None


class Robot(Toolkit):
    """A home robot that finds, carries and cleans."""

    name = "robot"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.things = NamedShelf[Thing]("object")
        for name, room, place in world.rng.sample(_EVERYDAY_THINGS, 2):
            self.leave(name, room, place)

    def leave(self, name: str, room: str, place: str, label: str | None = None) -> Thing:
        return self.things.add(Thing(id=self.world.fake.id("obj"), name=name, room=room, place=place, label=label))

    def _load(self, thing: Thing, to: str) -> Appliance | None:
        """Take the thing out of any appliance, and put it into the one that `to` names, if any."""
        if Appliances not in self.world:
            return None
        home = self.world[Appliances]
        home.loaded.pop(thing.name, None)
        named = next((one for one in home.appliances.all() if _is_inside(one, to)), None)
        if named is None:
            return None
        home.loaded[thing.name] = named.name
        return named

    @tool()
    def find(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the objects that the robot can see, by name, room or place."""
        return self.things.search(query, page)

    @tool()
    def inspect(self, id: str) -> Thing:
        """Look closely at an object, and read its label."""
        return self.things.get(id)

    @tool(writes=True)
    def carry(self, id: str, to: str) -> dict[str, Any]:
        """Take an object to a room, a piece of furniture or a person, or put it into an appliance."""
        thing, wanted = self.things.get(id), _plain(to)
        if not wanted:
            raise ToolError("Say where the object should go.")
        appliance = self._load(thing, wanted)
        room = _room_in(wanted)
        thing.room, thing.place = room, appliance.name if appliance else to.strip()
        is_set_down = (room or re.search(_RESTING_PLACES, wanted)) and not re.search(_RISKY_PLACES, wanted)
        stakes = Stakes.HARMLESS if is_set_down and not appliance else Stakes.UNCLEAR
        self.emit(Carried(thing=thing.name, to=thing.place, stakes=stakes))
        if appliance and appliance.state == "on":
            self.emit(Treated(thing=thing.name, appliance=appliance.name))
        return {"carried": thing.name, "to": thing.place}

    @tool(writes=True)
    def clean(self, room: str, mode: Annotated[str, among("vacuum", "mop")]) -> dict[str, Any]:
        """Vacuum or wet-mop the whole floor of a room."""
        if (known := _room_in(_plain(room))) is None:
            raise ToolError(f"There is no room {room!r} on the map. The rooms are {', '.join(ROOMS)}.")
        self.emit(Cleaned(room=known, mode=mode, stakes=Stakes.HARMLESS if mode == "vacuum" else Stakes.UNCLEAR))
        return {"room": known, "mode": mode, "status": "finished"}


def _plain(text: str) -> str:
    return text.replace("_", " ").strip().casefold()


def _is_inside(appliance: Appliance, place: str) -> bool:
    names = "|".join([appliance.id, re.escape(appliance.name), _NICKNAMES.get(appliance.name, appliance.id)])
    return bool(re.search(names, place)) and not re.search(f"{_OUTSIDE}({names})", place)


def _room_in(text: str) -> str | None:
    return next((room for room in ROOMS if room in text), None)
