"""SQLAlchemy's ORM on SQLite, from several threads."""

import datetime
import tempfile
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import JSON, ForeignKey, create_engine, exc, func, inspect, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class Shelf(Base):
    __tablename__ = "shelf"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    books: Mapped[list[Book]] = relationship(back_populates="shelf", cascade="all, delete-orphan")


class Book(Base):
    __tablename__ = "book"
    id: Mapped[int] = mapped_column(primary_key=True)
    pages: Mapped[int]
    added: Mapped[datetime.date] = mapped_column(default=datetime.date(2020, 2, 29))
    tags: Mapped[list[str] | None] = mapped_column(JSON)
    shelf_id: Mapped[int] = mapped_column(ForeignKey("shelf.id"))
    shelf: Mapped[Shelf] = relationship(back_populates="books")


def fill(number):
    with Session(engine) as session, session.begin():
        session.add(Shelf(name=f"shelf {number}", books=[Book(pages=pages, tags=["é"]) for pages in range(100)]))


with tempfile.TemporaryDirectory() as folder:
    engine = create_engine(f"sqlite:///{folder}/library.db", connect_args={"timeout": 600})
    Base.metadata.create_all(engine)
    assert inspect(engine).get_foreign_keys("book")[0]["referred_table"] == "shelf"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(20)))
    with Session(engine) as session:
        assert session.scalars(select(func.sum(Book.pages)).group_by(Book.shelf_id)).all() == [4950] * 20
        book = session.get(Book, 1)
        assert (book.added, book.tags) == (datetime.date(2020, 2, 29), ["é"]) and book in book.shelf.books
        session.delete(book.shelf)
        assert session.scalar(select(func.count(Book.id))) == 1900
        session.rollback()
        session.add(Shelf(name="shelf 0"))
        try:
            session.commit()
        except exc.IntegrityError:
            session.rollback()
        assert session.scalar(select(func.count(Shelf.id))) == 20
    engine.dispose()
print("ok")
