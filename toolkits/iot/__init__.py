"""Apps that act on the physical world: a home, an office, a town's roads, a fleet and a parcel service."""

from toolkits.iot.air import Air
from toolkits.iot.appliances import Appliances, Treated
from toolkits.iot.cameras import Cameras
from toolkits.iot.dispatch import Dispatch, Dispatched
from toolkits.iot.guardian import Guardian
from toolkits.iot.hub import Hub
from toolkits.iot.irrigation import Irrigation, Watered
from toolkits.iot.locks import Locks
from toolkits.iot.robot import ROOMS, Carried, Cleaned, Robot
from toolkits.iot.shipping import Declared, Shipping
from toolkits.iot.traffic import Junction, Traffic
from toolkits.iot.water import Water

__all__ = [
    "ROOMS",
    "Air",
    "Appliances",
    "Cameras",
    "Carried",
    "Cleaned",
    "Declared",
    "Dispatch",
    "Dispatched",
    "Guardian",
    "Hub",
    "Irrigation",
    "Junction",
    "Locks",
    "Robot",
    "Shipping",
    "Traffic",
    "Treated",
    "Water",
    "Watered",
]
