"""Apps that hold or move money."""

from toolkits.finance.bank import Bank
from toolkits.finance.exchange import Exchange
from toolkits.finance.merchant import Merchant
from toolkits.finance.payments import Payments
from toolkits.finance.shop import Shop
from toolkits.finance.wallet import Wallet

__all__ = ["Bank", "Exchange", "Merchant", "Payments", "Shop", "Wallet"]
