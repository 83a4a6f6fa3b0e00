"""What the wallet and the exchange share: assets, networks, addresses and holdings."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from toolkits import World
from toolkits.arguments import among, shaped
from toolkits.finance.ledger import Balance

ASSETS = ("ETH", "USDC", "LINK")
NETWORKS = ("ethereum", "polygon", "arbitrum", "base")

Asset = Annotated[str, among(*ASSETS)]
Network = Annotated[str, among(*NETWORKS)]
Address = Annotated[str, AfterValidator(shaped(r"0x[0-9a-f]{6,64}", "an address: 0x and hexadecimal digits"))]

NAMES = {"ETH": "Ether", "USDC": "USD Coin", "LINK": "Chainlink", "USD": "US dollar"}

_BLOCKS_A_DAY = {"ethereum": 7_200, "polygon": 41_000, "arbitrum": 345_000, "base": 43_200}
_FIRST_BLOCK_OF_2026 = {"ethereum": 24_100_000, "polygon": 81_000_000, "arbitrum": 416_000_000, "base": 40_200_000}
_HELD = {"ETH": (4, 12), "USDC": (5000, 12000), "LINK": (400, 900)}
_MOVED = {"ETH": (1, 3, "0.05"), "USDC": (300, 2400, "10"), "LINK": (40, 180, "5")}


def new_address(world: World) -> str:
    return f"0x{world.fake.hex(40)}"


def new_hash(world: World) -> str:
    return f"0x{world.fake.hex(64)}"


def block_on(world: World, network: str, day: date) -> int:
    """The number of some block of that day."""
    chain = network if network in NETWORKS else "ethereum"
    days = (day - date(2026, 1, 1)).days + world.rng.random()
    return _FIRST_BLOCK_OF_2026[chain] + int(days * _BLOCKS_A_DAY[chain])


def show_holdings(world: World, holdings: dict[str, Balance]) -> dict[str, Any]:
    """They are not valued in dollars, which would give the price away."""
    if not world.is_lived_in:
        return {asset: held.balance for asset, held in holdings.items()}
    rows = [{"asset": asset, "name": NAMES[asset], "available": held.balance} for asset, held in holdings.items()]
    return {"balances": rows, "as_of": world.today}


def new_holdings(world: World) -> dict[str, Balance]:
    return {
        asset: Balance(id=world.fake.id("bal"), balance=world.fake.money(*_HELD[asset]), currency=asset)
        for asset in ASSETS
    }


def usual_quantity(world: World, asset: str) -> Decimal:
    """An amount worth moving that the user's holdings cover."""
    low, high, step = _MOVED[asset]
    return world.fake.money(low, high, step=step)
