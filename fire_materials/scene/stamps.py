"""The mark on everything the add-on makes: one custom property. Data is recognised by it, never by name.

Code reads and writes a stamp through a `Record`, which declares each field. docs/stored-data.md lists them all.
"""

from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, overload

from bpy.types import ID, Node, ViewLayer

from . import linking, migrations
from .transaction import assign_custom, python_value

KEY = "fire_materials"

Stampable: TypeAlias = ID | Node | ViewLayer
T = TypeVar("T")
_PLAIN = {str, int, float, bool}

BESIDE: dict[str, str] = {}
"""The custom properties that stand beside stamps, and what they hold."""


def beside(name: str, meaning: str) -> str:
    """Declares a custom property for data that is the user's, and so has no stamp. Returns its key."""
    BESIDE[f"{KEY}_{name}"] = meaning
    return f"{KEY}_{name}"


def is_stamped(data: Stampable) -> bool:
    return KEY in data  # type: ignore[operator]


def stamp(data: Stampable) -> None:
    """Marks it as ours, with no fields."""
    _write(data, {})


def erase(data: Stampable) -> None:
    """Makes it the user's own."""
    _write(data, None)


def _read(data: Stampable | None) -> Any:
    """The stamp in today's format. An empty table where there is none."""
    mark = None if data is None else data.get(KEY)
    if not hasattr(mark, "to_dict"):
        return {}
    version = mark.get("format")
    if type(version) is int and version < migrations.FORMAT:
        return migrations.upgraded(mark.to_dict(), version, migrations.STAMP_STEPS) | {"format": migrations.FORMAT}
    return mark


def _write(data: Stampable, fields: dict[str, Any] | None) -> None:
    if isinstance(data, ID) and data.override_library:
        raise linking.refusal(data)
    mark = None if fields is None else {"format": migrations.FORMAT, **fields}
    if not isinstance(data, Node):
        assign_custom(data, KEY, mark)
    # A node is undone by deleting it, and may be gone by then.
    elif mark is None:
        del data[KEY]
    else:
        data[KEY] = mark


class Field(Generic[T]):
    """Reads as `default` where it is missing, also on None and on unstamped data. Writing None deletes it."""

    def __init__(self, default: T, meaning: str, *, key: str = "") -> None:
        self.default, self.meaning, self.key = default, meaning, key

    def __set_name__(self, _: type, name: str) -> None:
        self.key = self.key or name

    @overload
    def __get__(self, record: None, _: type) -> Self: ...
    @overload
    def __get__(self, record: "Record", _: type) -> T: ...
    def __get__(self, record: "Record | None", _: type) -> Any:
        if record is None:
            return self
        value = (_read(record.data) if record._all is None else record._all).get(self.key)
        return self.default if value is None else value if type(value) in _PLAIN else python_value(value)

    def __set__(self, record: "Record", value: T | None) -> None:
        record.put({self.key: value})


class Record:
    """A typed view of a stamp. A subclass's docstring says what data it is on. One stamp may hold several records."""

    fields: ClassVar[dict[str, Field[Any]]] = {}
    _all: dict[str, Any] | None = None

    def __init_subclass__(cls) -> None:
        cls.fields = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}

    def __init__(self, data: Stampable | None) -> None:
        self.data = data

    def as_now(self) -> Self:
        """Reads all its fields at once, for code that reads many and writes none."""
        self._all = python_value(_read(self.data))
        return self

    def update(self, **values: Any) -> None:
        """Sets several fields, and stamps the data if it has no stamp yet."""
        self.put({self.fields[name].key: value for name, value in values.items()})

    def start(self, **values: Any) -> None:
        """Stamps new data with these fields alone. Deleting the data undoes that, so no undoing is recorded."""
        assert self.data is not None
        self.data[KEY] = {"format": migrations.FORMAT, **{self.fields[name].key: v for name, v in values.items()}}

    def put(self, values: dict[str, Any]) -> None:
        assert self.data is not None
        merged = python_value(_read(self.data)) | values
        _write(self.data, {key: value for key, value in merged.items() if value is not None})

    def erase_if_empty(self) -> None:
        if self.data is not None and list(_read(self.data)) == ["format"]:
            erase(self.data)


class Stamp(Record):
    """Anything that the add-on made."""

    format = Field[int | None](None, "The version of the stored data")
    role = Field[str | None](None, "What it is for, among data of its kind")


class Carrier(Record):
    """The object or node group that carries an effect."""

    type = Field[str | None](None, "The effect's type")
    preset = Field[str | None](None, "The preset that it was last given")
