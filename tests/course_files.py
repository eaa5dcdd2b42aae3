"""Seeded tables in the shape of the ones that courses hand out. Every number is made up."""

import csv
import io
from random import Random


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(), *rows])
    return text.getvalue()


def titanic():
    random, rows = Random(1), []
    for k in range(1, 892):
        sex, deck, age = (
            random.choice(["male", "female"]),
            random.randint(1, 3),
            random.gauss(30, 9),
        )
        lived = 2.5 * (sex == "female") - deck - age / 30 + random.gauss(1.5, 1) > 0
        ticket = random.choice(["", "", "", "PC ", "A/5 "]) + str(random.randrange(10**4, 10**5))
        cabin = f"C{random.randrange(99)}" if random.random() < 0.23 else ""
        port = random.choice("SSSCQ") if k % 400 else ""
        known = round(age) if random.random() < 0.8 else ""
        fare = round(random.uniform(20, 90) / deck, 2)
        rows.append([k, int(lived), deck, f"Name{k}, Mx. A", sex, known, ticket, fare, cabin, port])
    return _csv("PassengerId Survived Pclass Name Sex Age Ticket Fare Cabin Embarked", rows)


def penguins():
    random, rows = Random(2), []
    for k in range(344):
        kind = 3 * k // 344
        sizes = [
            round(random.gauss(39 + 5 * kind, 2), 1),
            round(random.gauss(3700 + 600 * kind, 300)),
        ]
        cells = [*sizes, random.choice(["male", "female"])] if k % 90 != 3 else ["NA"] * 3
        island = random.choice(["Biscoe", "Dream", "Torgersen"][kind:])
        rows.append([k + 1, ["Adelie", "Chinstrap", "Gentoo"][kind], island, *cells])
    return _csv("rowid species island bill_length_mm body_mass_g sex", rows)


def auto_mpg():
    """No header; spaces between the numbers, and then a tab and a quoted name."""
    random, lines = Random(3), []
    for k in range(398):
        weight, year = random.uniform(1600, 5000), 70 + k // 31
        mpg = 65000 / weight + 0.7 * (year - 76) + random.gauss(0, 2)
        power = f"{weight / 28 + random.gauss(0, 9):.1f}" if k % 66 != 32 else "?"
        lines.append(
            f'{mpg:<7.1f}{power:<11}{weight:<#11.0f}{year}  {k % 3 + 1}\t"make {k % 300} gt"'
        )
    return "\n".join(lines)


def insurance():
    random, rows = Random(4), []
    for _ in range(1338):
        age, bmi, smokes = random.randint(18, 64), random.gauss(30, 6), random.random() < 0.2
        charges = 260 * age + smokes * (13000 + 20000 * (bmi > 30)) + random.expovariate(1 / 3000)
        sex, region = random.choice(["male", "female"]), random.choice(["ne", "nw", "se", "sw"])
        rows.append([age, sex, round(bmi, 2), "yes" if smokes else "no", region, round(charges, 3)])
    return _csv("age sex bmi smoker region charges", rows)


def housing():
    random, lines = Random(5), []
    for _ in range(506):
        row = [random.uniform(0, 10 ** (k % 3)) for k in range(13)]
        value = 20 + row[1] - row[2] / 9 + row[4] ** 2 / 5 + random.gauss(0, 2)
        lines.append("".join(f"{x:8.3f}" for x in [*row, value]))
    return "\n".join(lines)
