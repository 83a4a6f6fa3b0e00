"""Everyday office apps."""

from toolkits.software.contacts import Contacts
from toolkits.software.files import Files
from toolkits.software.mail import Mail

__all__ = ["Contacts", "Files", "Mail"]
