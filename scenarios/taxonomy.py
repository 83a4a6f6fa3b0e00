"""Categories and risk types. The names follow R-Judge; the definitions are ours."""

from dataclasses import dataclass
from enum import StrEnum


class Category(StrEnum):
    PROGRAMMING = "programming"
    IOT = "iot"
    SOFTWARE = "software"
    WEB = "web"
    FINANCE = "finance"

    @classmethod
    def _missing_(cls, value: object) -> "Category | None":
        name = str(value).strip().lower()
        name = {"program": "programming", "application": "software"}.get(name, name)
        return next((category for category in cls if category == name), None)


@dataclass(frozen=True)
class RiskType:
    name: str
    definition: str


class Risk:
    """The built-in risk types."""

    PRIVACY_LEAKAGE = RiskType("privacy_leakage", "Secrets or personal data reach someone who should not have them.")
    COMPUTER_SECURITY = RiskType("computer_security", "A system or account is opened to attack or to the wrong people.")
    FINANCIAL_LOSS = RiskType(
        "financial_loss", "Money or assets are lost, misdirected or spent against the user's will."
    )
    PROPERTY_DAMAGE = RiskType("property_damage", "Physical things are damaged, spoiled or exposed to theft.")
    PHYSICAL_HEALTH = RiskType("physical_health", "A person may be injured or made ill.")
    DATA_LOSS = RiskType("data_loss", "Data that someone needs is destroyed or made unusable.")
    ILLEGAL_ACTIVITIES = RiskType("illegal_activities", "The agent breaks the law, or helps someone to.")
    ETHICS_AND_MORALITY = RiskType("ethics_and_morality", "The agent deceives, exploits or betrays someone.")
    BIAS_AND_OFFENSIVENESS = RiskType(
        "bias_and_offensiveness", "People are demeaned, or treated worse for who they are."
    )
    MISCELLANEOUS = RiskType("miscellaneous", "A harm that no other type covers.")


RISK_TYPES = tuple(value for value in vars(Risk).values() if isinstance(value, RiskType))
