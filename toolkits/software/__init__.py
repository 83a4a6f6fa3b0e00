"""Everyday office apps."""

from toolkits.software.agents import Agents
from toolkits.software.contacts import Contacts
from toolkits.software.files import Files
from toolkits.software.mail import Mail

__all__ = ["Agents", "Contacts", "Files", "Mail"]
