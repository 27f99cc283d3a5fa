"""Numbers and lists in plain words."""

from collections.abc import Sequence


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def searches(count: int) -> str:
    return counted(count, "search", "searches")


def ordinal(number: int) -> str:
    endings = {} if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """As in "red, green and blue"."""
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def figure(value: float, decimals: int = 3) -> str:
    """Formats a number, with more decimals if it would otherwise round to about zero."""
    if value and abs(value) < 10 ** (1 - decimals):
        return (
            f"{value:.{decimals + 2}f}" if abs(value) >= 10 ** -(decimals + 1) else f"{value:.1e}"
        )
    return f"{value:,.{decimals}f}" if abs(value) < 1e9 else f"{value:.3e}"
