"""How well a dataset's labels can be read off its surface, without understanding a record."""

from judge.audit.result import Audit
from judge.audit.run import audit_records

__all__ = ["Audit", "audit_records"]
