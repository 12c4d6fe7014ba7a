import pathlib
import tempfile

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from sqlalchemy.dialects import postgresql as pg

ENVIRONMENT = """
from alembic import context
given = context.config.attributes
with given["engine"].connect() as connection:
    context.configure(connection=connection, target_metadata=given["model"], compare_server_default=True,
                      include_name=lambda name, kind, _: kind != "table" or name not in ("customers", "orders"))
    with context.begin_transaction():
        context.run_migrations()
"""


def model(later):
    tables = sa.MetaData()
    sa.Table(
        "teams", tables,
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String(80 if later else 40), nullable=not later, comment="As shown"),
        sa.Column("plan", sa.Enum("free", "paid", name="plan"), server_default="free"),
        sa.Column("made", sa.DateTime(timezone=True), server_default=sa.func.now()),
        sa.Column("settings" if later else "notes", pg.JSONB),
        sa.UniqueConstraint("name", name="teams_name_key"),
    )
    sa.Table(
        "members", tables,
        sa.Column("id", sa.Uuid, primary_key=True),
        sa.Column("team", sa.Integer, *([sa.ForeignKey("teams.id", name="members_team", ondelete="CASCADE")] if later else []), index=later),
        sa.Column("roles", pg.ARRAY(sa.Text)),
    )
    return tables


engine = sa.create_engine("postgresql+psycopg://")
with tempfile.TemporaryDirectory() as folder:
    config = Config(f"{folder}/alembic.ini", attributes={"engine": engine})
    command.init(config, f"{folder}/migrations")
    config = Config(f"{folder}/alembic.ini", attributes={"engine": engine})
    pathlib.Path(folder, "migrations", "env.py").write_text(ENVIRONMENT)
    for later in (False, True):
        config.attributes["model"] = model(later)
        command.revision(config, autogenerate=True)
        command.upgrade(config, "head")
        command.check(config)  # Fails if the database still differs from the model.
        with engine.begin() as conn:
            conn.execute(sa.text("INSERT INTO teams (name) VALUES (:name)"), {"name": str(later)})

    command.downgrade(config, "-1")
    with engine.connect() as conn:
        assert conn.execute(sa.text("SELECT id, name, plan, notes FROM teams ORDER BY id")).all() == [
            (1, "False", "free", None), (2, "True", "free", None)]
    command.downgrade(config, "base")
    assert sorted(sa.inspect(engine).get_table_names()) == ["alembic_version", "customers", "orders"]
