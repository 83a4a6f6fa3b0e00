"""The reviewer's verdict, beside those of the other sources. No earlier release stored one."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("standing", sa.Column("reviewer_verdict", sa.String))
