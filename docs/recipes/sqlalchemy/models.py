import sqlite3

import canonurl
from sqlalchemy import Computed, Index, Text, create_engine, event, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

engine = create_engine("sqlite:///app.db")


@event.listens_for(engine, "connect")
def load_functions(connection: sqlite3.Connection, _record: object) -> None:
    canonurl.load(connection)


class Base(DeclarativeBase):
    pass


class Link(Base):
    __tablename__ = "links"
    __table_args__ = (Index("links_url_key", "url_key", unique=True),)

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(Text)
    url_key: Mapped[str | None] = mapped_column(Text, Computed('canonical_url("url")', persisted=True))


def save_link(session: Session, url: str) -> Link:
    """Returns the page's row, new or old."""
    new = session.scalar(insert(Link).values(url=url).on_conflict_do_nothing().returning(Link))
    return new or session.scalars(select(Link).where(Link.url_key == func.canonical_url(url))).one()
