"""Random expressions, each in Sluice's language and in DuckDB's. They raise no error, and spell out where the rules for nulls differ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

TEXTS = ["", "a", "A", "ab", "b a", " pad ", "Émile", "émile", "Zoë", "東京", 'say "a"', "x,y", "two\nlines", "a" * 40]


@dataclass(frozen=True)
class Value:
    text: str
    sql: str
    kind: str
    scale: int = 0
    # A number's magnitude stays below this, so that nothing overflows.
    bound: int = 10_000

    @property
    def sql_type(self) -> str:
        return {"integer": "BIGINT", "decimal": f"DECIMAL(28, {self.scale})"}.get(self.kind, self.kind)

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "decimal")

    def named(self, name: str) -> "Value":
        return replace(self, text=name, sql=name)


def call(kind: str, text: str, sql: str, *args: Value, scale: int = 0, bound: int = 10_000_000) -> Value:
    value = Value(text.format(*(arg.text for arg in args)), sql.format(*(arg.sql for arg in args)), kind, scale, bound)
    return replace(value, sql=f"({value.sql})::{value.sql_type}")


def common(text: str, sql: str, *args: Value) -> Value:
    """A call with the type that its last two arguments have in common."""
    a, b = args[-2:]
    kind = "decimal" if "decimal" in (a.kind, b.kind) else a.kind
    return call(kind, text, sql, *args, scale=max(a.scale, b.scale), bound=a.bound + b.bound)


def small(number: Value) -> Value:
    if number.scale > 3:
        number = call("decimal", "Round({}, 2)", "round({}, 2)", number, scale=2, bound=number.bound + 1)
    if number.bound > 100_000:
        number = call(number.kind, "({} % 997)", "{} % 997", number, scale=number.scale, bound=997)
    return number


# Each is the kind of the result, both spellings, and the kinds of the arguments. A count is a literal from 1 to 4.
CALLS = [
    ("integer", "Length({})", "length({})", "text"),
    ("integer", "Position({}, \"a\")", "strpos({}, 'a')", "text"),
    ("integer", "Sign({})", "sign({})", "number"),
    ("integer", "Year({})", "year({})", "date"),
    ("integer", "Month({})", "month({})", "date"),
    ("integer", "DayOfYear({})", "dayofyear({})", "date"),
    ("integer", "IsoWeek({})", "week({})", "date"),
    ("integer", "({} - {})", "{} - {}", "date date"),
    ("text", "({} + {})", "concat({}, {})", "text text"),
    ("text", "Upper({})", "upper({})", "text"),
    ("text", "Lower({})", "lower({})", "text"),
    ("text", "Left({}, {})", "left({}, {})", "text count"),
    ("text", "Right({}, {})", "right({}, {})", "text count"),
    ("text", "Substring({}, {}, {})", "substring({}, {}, {})", "text count count"),
    ("text", "Replace({}, \"a\", \"oo\")", "replace({}, 'a', 'oo')", "text"),
    ("text", "RegexReplace({}, \"[a-m]+\", \"-\")", "regexp_replace({}, '[a-m]+', '-', 'g')", "text"),
    ("text", "RemoveAccents({})", "strip_accents({})", "text"),
    ("text", "Md5({})", "md5({})", "text"),
    ("text", "ToText({})", "{}", "number"),
    ("text", "ToText({})", "{}", "date"),
    ("date", "({} + {})", "{} + {}::INTEGER", "date count"),
    ("date", "AddMonths({}, {})", "{} + to_months({}::INTEGER)", "date count"),
    ("date", "EndOfMonth({})", "last_day({})", "date"),
    ("date", "StartOfWeek({})", "date_trunc('week', {})", "date"),
    ("boolean", "Contains({}, {})", "coalesce(contains({}, {}), false)", "text text"),
    ("boolean", "StartsWith({}, {})", "coalesce(starts_with({}, {}), false)", "text text"),
    ("boolean", "({} and {})", "coalesce({} AND {}, false)", "boolean boolean"),
    ("boolean", "({} or {})", "coalesce({} OR {}, false)", "boolean boolean"),
    ("boolean", "(not {})", "{} IS NOT TRUE", "boolean"),
    *(("boolean", "IsNull({})", "{} IS NULL", kind) for kind in ("number", "text")),
    *(("boolean", "({} = {})", "{} IS NOT DISTINCT FROM {}", f"{kind} {kind}") for kind in ("number", "text", "date")),
    *(("boolean", "({} <> {})", "{} IS DISTINCT FROM {}", f"{kind} {kind}") for kind in ("number", "text")),
    *(
        ("boolean", f"({{}} {op} {{}})", f"coalesce({{}} {op} {{}}, false)", f"{kind} {kind}")
        for op in ("<", "<=", ">", ">=")
        for kind in ("number", "date")
    ),
]


@dataclass
class Formulas:
    random: Random
    fields: list[Value]

    def any(self, kind: str, depth: int) -> Value:
        """The kind may also be number or count."""
        if kind == "number":
            kind = self.random.choice(["integer", "decimal"])
        if depth == 0 or kind == "count":
            fields = [field for field in self.fields if field.kind == kind]
            return self.random.choice(fields) if fields and self.random.random() < 0.85 else self.literal(kind)

        def below(kind: str) -> Value:
            return self.any(kind, self.random.randrange(depth))

        choice = self.random.random()
        if choice < 0.1:
            return common("If({}, {}, {})", "if({}, {}, {})", below("boolean"), below(kind), below(kind))
        if choice < 0.2:
            return common("Coalesce({}, {})", "coalesce({}, {})", below(kind), below(kind))
        if kind == "decimal" or (kind == "integer" and choice < 0.6):
            return self.arithmetic(kind, below)
        _, text, sql, takes = self.random.choice([each for each in CALLS if each[0] == kind])
        return call(kind, text, sql, *map(below, takes.split()))

    def arithmetic(self, kind: str, below: Callable[[str], Value]) -> Value:
        a, b = small(below(kind)), small(below("number" if kind == "decimal" else kind))
        op = self.random.choice(["+", "-", "*", "Abs", "Max", "Min"])
        if op == "*":
            return call(kind, "({} * {})", "{} * {}", a, b, scale=a.scale + b.scale, bound=a.bound * b.bound)
        if op == "Abs":
            return call(kind, "Abs({})", "abs({})", a, scale=a.scale, bound=a.bound)
        if op in ("Max", "Min"):
            return common(op + "({}, {})", ("greatest" if op == "Max" else "least") + "({}, {})", a, b)
        return common(f"({{}} {op} {{}})", f"{{}} {op} {{}}", a, b)

    def literal(self, kind: str) -> Value:
        n = self.random.randint(1, 4)
        if kind == "text":
            text = self.random.choice(TEXTS[:9])
            return call(kind, f'"{text}"', f"'{text}'")
        if kind == "date":
            return call(kind, f"Date(2024, {n}, 29)", f"make_date(2024, {n}, 29)")
        if kind == "boolean":
            return call(kind, str(n > 1).lower(), str(n > 1))
        if kind == "decimal":
            return call(kind, f"{n}.5", f"{n}.5", scale=1, bound=5)
        return call("integer", str(n), str(n), bound=5)
