"""How many records a dataset is to have. Earlier releases kept no trace of an episode that failed."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("dataset", sa.Column("wanted", sa.Integer))
