"""What an author typed between a layer's brackets."""

from __future__ import annotations

from decimal import Decimal

from tracer.core.functions import Lowering
from tracer.core.shapes import spoken
from tracer.core.tree import Call, Formula, Number
from tracer.core.views import Shaped
from tracer.refusal import Refusal, suggestion


class Arguments:
    """Each by its place or its name, as in Python. The first `needed` cannot be left out."""

    def __init__(self, lowering: Lowering, call: Call, names: tuple[str, ...], needed: int) -> None:
        self._lowering, self.function = lowering, call.name
        usage = f"{call.name}({', '.join(names)})"
        if len(call.arguments) > len(names):
            raise Refusal(f"{usage} takes at most {len(names)} values, not {len(call.arguments)}")
        self._typed: dict[str, Formula] = dict(zip(names, call.arguments, strict=False))
        for name, value in call.options:
            if name not in names:
                raise Refusal(f'{call.name} has no option "{name}"; {suggestion(name, names)}')
            if name in self._typed:
                raise Refusal(f"{usage} is given {name} twice")
            self._typed[name] = value
        if missing := [name for name in names[:needed] if name not in self._typed]:
            raise Refusal(f"{usage} needs {' and '.join(missing)}")

    def __contains__(self, name: str) -> bool:
        return name in self._typed

    def __getitem__(self, name: str) -> Shaped:
        return self._lowering.operand(self._typed[name])

    def optional(self, name: str) -> Shaped | None:
        return self[name] if name in self._typed else None

    def number(self, name: str) -> Formula | None:
        """One number, which may be worked out or learnt."""
        if (found := self.optional(name)) and found.size > 1:
            raise self.refusal(f"{name} must be one number, not {spoken(found.shape)}")
        return found.formula if found else None

    def flag(self, name: str) -> bool:
        match self._typed.get(name, Call("false", ())):
            case Call("true" | "false" as word):
                return word == "true"
            case Number(value) if value in (0, 1):
                return bool(value)
        raise self.refusal(f"{name} must be true or false")

    def counts(self, name: str, default: tuple[int, ...], least: int = 1) -> tuple[int, ...]:
        """As many whole numbers as the `default` has. One that is typed serves for them all."""
        if name not in self:
            return default
        said = f"{name} must be a whole number from {least} up"
        if len(default) > 1:
            said += ", or an entry of two: down and across"
        try:
            numbers = self._lowering.fixed(self._typed[name])
        except Refusal:
            raise self.refusal(said) from None
        if len(numbers) not in (1, len(default)) or not all(_counts(x, least) for x in numbers):
            raise self.refusal(said)
        return tuple(map(int, numbers)) * (len(default) // len(numbers))

    def refusal(self, message: str) -> Refusal:
        return Refusal(f"in {self.function}, {message}")


def _counts(number: Decimal, least: int) -> bool:
    return least <= number < 10**9 and number == number.to_integral_value()
