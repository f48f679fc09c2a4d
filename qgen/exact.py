"""Exact numbers, and the one place where they are rounded for display."""

from fractions import Fraction

Value = int | Fraction


def simplest(value: Value) -> Value:
    """The same number, as an int when it is whole."""
    return value.numerator if value.denominator == 1 else value


def to_json(value: Value) -> int | str:
    """A JSON integer when whole, else an exact string such as "7/3"."""
    return value.numerator if value.denominator == 1 else str(value)


def decimal_places(value: Value) -> int | None:
    """How many places write the number exactly; None if its decimals never end."""
    rest, places = value.denominator, 0
    for prime in (2, 5):
        power = 0
        while rest % prime == 0:
            rest, power = rest // prime, power + 1
        places = max(places, power)
    return places if rest == 1 else None


def fixed(value: Value, places: int) -> str:
    """The number to exactly `places` decimals, halves away from zero, never "-0"."""
    units = (2 * abs(value.numerator) * 10**places + value.denominator) // (2 * value.denominator)
    digits = str(units).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{text}" if value < 0 and units else text


def rounded(value: Value, places: int = 2) -> str:
    """The number to at most `places` decimals, as marks are shown: 3, 2.5, -0.33."""
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def exact_text(value: Value) -> str:
    """The number with nothing lost: 3, -2.5, or 7/3 where decimals never end."""
    if value.denominator == 1:
        return str(value.numerator)
    places = decimal_places(value)
    return str(value) if places is None else fixed(value, places)


def typeset(value: Value | float) -> str:
    """The number as a page prints it, with a true minus sign; a float is an infinity."""
    if isinstance(value, float):
        return "+∞" if value > 0 else "−∞"
    return exact_text(value).replace("-", "−")
