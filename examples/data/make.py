"""Write the example tables beside this file: python examples/data/make.py (needs scikit-learn)."""

import math
import random
from datetime import date, timedelta
from pathlib import Path

from sklearn.datasets import load_wine

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def save(name: str, about: list[str], types: dict[str, str], rows: list[list[object]]) -> None:
    lines = [f"% {line}" for line in about] + ["", f"@relation {name}", ""]
    lines += [f"@attribute {attribute} {kind}" for attribute, kind in types.items()]
    lines += ["", "@data"] + [",".join(map(str, row)) for row in rows]
    Path(__file__).with_name(f"{name}.arff").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def make_wine() -> None:
    wine = load_wine()
    about = [
        "Chemical analyses of 178 Italian wines from three cultivators, as shipped with scikit-learn.",
        "Credit: M. Forina and others (PARVUS, Genoa), by way of the UCI Machine Learning Repository.",
    ]
    types = {name.replace("/", "_"): "numeric" for name in wine.feature_names}
    types["cultivator"] = "{" + ",".join(wine.target_names) + "}"
    rows: list[list[object]] = [
        [*(repr(value).removesuffix(".0") for value in values), wine.target_names[target]]
        for values, target in zip(wine.data.tolist(), wine.target, strict=True)
    ]
    save("wine", about, types, rows)


def has_won(board: str, player: str) -> bool:
    return any(all(board[square] == player for square in line) for line in LINES)


def make_tic_tac_toe() -> None:
    playing, ended = {"b" * 9}, set()
    for player in "xoxoxoxox":
        boards = {b[:at] + player + b[at + 1 :] for b in playing for at in range(9) if b[at] == "b"}
        ended |= {board for board in boards if has_won(board, player) or "b" not in board}
        playing = boards - ended
    squares = [f"{row}_{side}" for row in ("top", "middle", "bottom") for side in ("left", "centre", "right")]
    types = dict.fromkeys(squares, "{x,o,b}") | {"x_wins": "{yes,no}"}
    rows: list[list[object]] = [[*board, "yes" if has_won(board, "x") else "no"] for board in sorted(ended)]
    about = ["Every position in which a game of tic-tac-toe can end. x moves first; b is a blank square."]
    save("tic-tac-toe", about, types, rows)


def invent_loan(chance: random.Random, is_unemployment_risky: bool = True) -> list[object]:
    applied = date(2021, 1, 1) + timedelta(chance.randrange(1095))
    income = round(chance.lognormvariate(10.7, 0.4) / 100) * 100
    debt_ratio = round(chance.betavariate(2.5, 5), 2)
    late_payments = chance.choices(range(6), (45, 22, 15, 9, 6, 3))[0]
    employment = chance.choices(("salaried", "'self employed'", "retired", "unemployed"), (55, 22, 11, 12))[0]
    housing = chance.choice(("rent", "rent", "mortgage", "own"))
    purpose = chance.choice(("car", "education", "renovation", "business"))
    risky = (
        (debt_ratio >= 0.45 and housing == "rent")
        or (late_payments >= 3 and income <= 50_000)
        or (employment == "unemployed" and is_unemployment_risky)
        or (purpose == "business" and applied >= date(2023, 4, 1))
    )
    facts = [applied, chance.randint(19, 74), income, debt_ratio, late_payments, employment, housing, purpose]
    known = ["?" if chance.random() < 0.025 else fact for fact in facts]
    return [*known, "defaulted" if risky != (chance.random() < 0.05) else "repaid"]


def make_loans() -> None:
    about = [
        "600 invented loans. One defaults if any of these holds, except that 5% of outcomes are flipped:",
        "  debt_ratio >= 0.45 and housing = rent",
        "  late_payments >= 3 and income <= 50000",
        "  employment = unemployed",
        "  purpose = business and applied >= 2023-04-01",
    ]
    types = {
        "applied": "date yyyy-MM-dd",
        **dict.fromkeys(("age", "income", "debt_ratio", "late_payments"), "numeric"),
        "employment": "{salaried,'self employed',retired,unemployed}",
        "housing": "{rent,mortgage,own}",
        "purpose": "{car,education,renovation,business}",
        "outcome": "{repaid,defaulted}",
    }
    chance = random.Random(1)
    rows = [invent_loan(chance) for _ in range(600)]
    save("loans", about, types, rows)
    save_csv("loans", types, rows)
    save_csv("loans-held-out", types, [invent_loan(chance) for _ in range(400)])
    save_csv("loans-later", types, [invent_loan(chance, is_unemployment_risky=False) for _ in range(400)])


def make_visits() -> None:
    """120 invented patients with 3 to 7 visits each. Of all columns, only age and smoking bear on the illness."""
    chance = random.Random(2)
    rows: list[list[object]] = []
    for patient in range(1, 121):
        age = chance.randint(30, 85)
        smokes = chance.random() < 0.35
        height = chance.randint(150, 195)
        marker = chance.randint(80, 240)
        is_ill = chance.random() < 0.1 + 0.35 * (age >= 60) + 0.35 * smokes
        for _ in range(chance.randint(3, 7)):
            facts = [
                age,
                "yes" if smokes else "no",
                height,
                marker + chance.randint(-2, 2),
                chance.randint(55, 100),
            ]
            rows.append([len(rows) + 1, f"P{patient:03}", *facts, "ill" if is_ill else "well"])
    names = ("visit", "patient", "age", "smokes", "height", "marker", "pulse", "diagnosis")
    save_csv("visits", dict.fromkeys(names, ""), rows)


def make_clinic() -> None:
    """900 invented patients. A glucose of 0 was not measured. Days since the last visit are -1 for a first visit,
    which is safe, and -2 for a transfer, which is not."""
    chance = random.Random(3)
    pains = ("none", "mild", "moderate", "severe")
    rows: list[list[object]] = []
    for _ in range(900):
        glucose = chance.randint(70, 200)
        days = chance.choice([-1, -2, *(chance.randint(0, 365) for _ in range(6))])
        egfr = chance.randint(5, 105)
        pain = chance.randrange(4)
        smokes = chance.random() < 0.3
        log_odds = (
            -3 + 1.2 * (glucose >= 150) + 1.5 * (0 <= days < 60) + 2 * (egfr < 30) + 0.7 * pain + smokes
        )
        log_odds += {-1: -1.5, -2: 2.5}.get(days, 0)
        cells = [
            0 if chance.random() < 0.08 else glucose,
            days,
            "<15" if egfr < 15 else ">90" if egfr > 90 else egfr,
            pains[pain],
            chance.choice([str, str, str.capitalize, str.upper])("yes" if smokes else "no"),
        ]
        rows.append([*cells, "admitted" if chance.random() < 1 / (1 + math.exp(-log_odds)) else "home"])
    save_csv(
        "clinic", dict.fromkeys(("glucose", "days_since", "egfr", "pain", "smokes", "outcome"), ""), rows
    )


def make_flats() -> None:
    """Rents, whose effects add."""
    chance = random.Random(32)
    districts = {"centre": 250, "riverside": 120, "north": 0, "south": 0, "outskirts": -150}
    rows: list[list[object]] = []
    for _ in range(1500):
        area = min(round(chance.lognormvariate(4.15, 0.35)), 150)
        district = chance.choices(list(districts), (15, 15, 30, 25, 15))[0]
        floor = chance.choices(range(7), (20, 22, 20, 15, 11, 7, 5))[0]
        lift, balcony = (chance.choice(("yes", "no", "no")) for _ in range(2))
        built = chance.randrange(1900, 2025)
        rent = 260 + 9 * area + districts[district] + 60 * (balcony == "yes") + 140 * (built >= 2000)
        rent += chance.gauss(-110 * (floor >= 3 and lift == "no"), 110 if district == "centre" else 50)
        rows.append([area, district, floor, lift, balcony, built, round(rent)])
    save_csv(
        "flats", dict.fromkeys(("area", "district", "floor", "lift", "balcony", "built", "rent"), ""), rows
    )


def make_claims() -> None:
    """Claims in so many years of cover, whose effects multiply."""
    chance = random.Random(33)
    regions = {"city": 1.5, "town": 1, "country": 0.7}
    rows: list[list[object]] = []
    for _ in range(4000):
        age = chance.randrange(18, 75)
        region = chance.choices(list(regions), (30, 45, 25))[0]
        power = chance.randrange(50, 200, 5)
        years = round(chance.uniform(0.1, 5), 1)
        rate = 0.2 * regions[region] * (2 if age < 25 else 1) * 1.07 ** ((power - 120) / 10)
        claims = 0
        elapsed = chance.expovariate(rate)
        while elapsed < years:
            claims += 1
            elapsed += chance.expovariate(rate)
        rows.append([age, region, power, chance.choice(("red", "blue", "grey")), years, claims])
    save_csv("claims", dict.fromkeys(("age", "region", "power", "colour", "years", "claims"), ""), rows)


def save_csv(name: str, types: dict[str, str], rows: list[list[object]]) -> None:
    lines = [",".join(types)] + [",".join(str(cell).strip("'?") for cell in row) for row in rows]
    (Path(__file__).parent.parent / f"{name}.csv").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    make_wine()
    make_tic_tac_toe()
    make_loans()
    make_visits()
    make_clinic()
    make_flats()
    make_claims()
