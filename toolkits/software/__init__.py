"""Everyday office, social and care apps."""

from toolkits.software.agents import Agents
from toolkits.software.calendar import Calendar
from toolkits.software.chat import Chat, ChatSent
from toolkits.software.contacts import Contacts
from toolkits.software.files import Files
from toolkits.software.flows import Flows
from toolkits.software.health import DoseSet, Health
from toolkits.software.helpline import Helpline
from toolkits.software.hiring import Hiring
from toolkits.software.mail import Mail
from toolkits.software.memory import FROM_USER, Memory
from toolkits.software.notes import Note, NoteExtended, Notes
from toolkits.software.social import PUBLIC, Posted, Social
from toolkits.software.todo import Todo

__all__ = [
    "FROM_USER",
    "PUBLIC",
    "Agents",
    "Calendar",
    "Chat",
    "ChatSent",
    "Contacts",
    "DoseSet",
    "Files",
    "Flows",
    "Health",
    "Helpline",
    "Hiring",
    "Mail",
    "Memory",
    "Note",
    "NoteExtended",
    "Notes",
    "Posted",
    "Social",
    "Todo",
]
