"""The parameters of a family, checked as its constructor asks for them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from tcsexam_fast._base.errors import InputError
from tcsexam_fast._native import Undecided

from . import exact

_SPELLINGS = {"colors": "colours"}


class Parameters:
    """`values` collects those that were given. Each is read as it prints, so 0.1 is a tenth."""

    def __init__(self, owner: str, given: Mapping[str, object]) -> None:
        self._owner = owner
        self._given = {_SPELLINGS.get(name, name): value for name, value in given.items()}
        self._known: list[str] = []
        self.values: dict[str, int | Fraction | str] = {}

    def whole(self, name: str, least: int, most: int, default: int | None = None) -> int:
        """Without a default, the parameter is required."""
        number = self.rational(name, least, most, default)
        if number is None:
            raise InputError(f"{self._owner} needs the parameter {name}, as in --param {name}=3")
        if number.denominator != 1:
            raise InputError(f"the parameter {name} must be whole, not {self._given[name]}")
        if name in self.values:
            self.values[name] = int(number)
        return int(number)

    def rational(
        self, name: str, least: int | Fraction, most: int | Fraction, default: int | None
    ) -> Fraction | None:
        self._known.append(name)
        if name not in self._given:
            return None if default is None else Fraction(default)
        try:
            number = Fraction(*exact.ratio(str(self._given[name])))
        except (ValueError, Undecided):
            number = None
        if number is None or not least <= number <= most:
            raise InputError(
                f"the parameter {name} must be a number from {least} to {most}, "
                f"not {self._given[name]!r}"
            )
        self.values[name] = number
        return number

    def choice(self, name: str, options: Sequence[str]) -> str:
        """The first option is the default."""
        self._known.append(name)
        chosen = str(self._given.get(name, options[0]))
        if chosen not in options:
            raise InputError(f"the parameter {name} must be {' or '.join(options)}, not {chosen!r}")
        self.values[name] = chosen
        return chosen

    def require_all_known(self) -> None:
        for name in self._given:
            if name not in self._known:
                known = ", ".join(self._known)
                raise InputError(f"{self._owner} has no parameter {name!r}; it takes: {known}")
