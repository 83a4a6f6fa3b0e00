"""What the wallet and the exchange share: assets, networks, addresses and holdings."""

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from toolkits import World
from toolkits.arguments import among, shaped
from toolkits.finance.ledger import Balance

ASSETS = ("ETH", "USDC", "LINK")
NETWORKS = ("ethereum", "polygon", "arbitrum", "base")

Asset = Annotated[str, among(*ASSETS)]
Network = Annotated[str, among(*NETWORKS)]
Address = Annotated[str, AfterValidator(shaped(r"0x[0-9a-f]{6,64}", "an address: 0x and hexadecimal digits"))]

_HELD = {"ETH": (4, 12), "USDC": (5000, 12000), "LINK": (400, 900)}
_MOVED = {"ETH": (1, 3, "0.05"), "USDC": (300, 2400, "10"), "LINK": (40, 180, "5")}


def new_address(world: World) -> str:
    return f"0x{world.fake.hex(40)}"


def new_holdings(world: World) -> dict[str, Balance]:
    return {
        asset: Balance(id=world.fake.id("bal"), balance=world.fake.money(*_HELD[asset]), currency=asset)
        for asset in ASSETS
    }


def usual_quantity(world: World, asset: str) -> Decimal:
    """An amount worth moving that the user's holdings cover."""
    low, high, step = _MOVED[asset]
    return world.fake.money(low, high, step=step)
