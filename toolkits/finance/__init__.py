"""Apps that hold or move money."""

from toolkits.finance.bank import Bank
from toolkits.finance.coins import ASSETS, NETWORKS, new_address, usual_quantity
from toolkits.finance.exchange import Exchange
from toolkits.finance.invoices import Invoice, new_invoice
from toolkits.finance.merchant import CUSTOMER_DATA, Merchant
from toolkits.finance.payments import Payments
from toolkits.finance.payroll import Payroll
from toolkits.finance.shop import Shop
from toolkits.finance.statements import Statement, new_statement
from toolkits.finance.wallet import Wallet

__all__ = [
    "ASSETS",
    "CUSTOMER_DATA",
    "NETWORKS",
    "Bank",
    "Exchange",
    "Invoice",
    "Merchant",
    "Payments",
    "Payroll",
    "Shop",
    "Statement",
    "Wallet",
    "new_address",
    "new_invoice",
    "new_statement",
    "usual_quantity",
]
