"""How seeded claims of known truth are judged."""

from collections.abc import Iterator

from claims import trial

SEEDS = range(100, 106)


def measure() -> Iterator[tuple[str, str, str, str]]:
    tally, _ = trial(SEEDS)

    def count(true, said=None):
        return sum(n for (_, t, s), n in tally.items() if t == true and said in (None, s))

    for what, true, said in (
        ("False claims verified", False, "verified"),
        ("True claims called false", True, "false"),
    ):
        wrong = count(true, said)
        yield what, f"{wrong} of {count(true):,}", "none", "missed" if wrong else "met"
    for what, true in (("True claims undecided", True), ("False claims undecided", False)):
        yield what, f"{count(true, 'undecided')} of {count(true):,}", "", ""
