"""Random flows, each with the SQL that gives the same records. There the column o says their order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from json import dumps
from random import Random

from random_formulas import Formulas, Value, call

LAYOUT = [
    Value("few", "few", "integer"),
    Value("many", "many", "integer"),
    Value("price", "price", "decimal", 2),
    Value("rate", "rate", "decimal", 3),
    Value("word", "word", "text"),
    Value("code", "code", "text"),
    Value("due", "due", "date"),
    Value("paid", "paid", "boolean"),
]
MOST_ROWS = 40_000


@dataclass(frozen=True)
class Stream:
    """An object, and the view of that name. It has at most so many rows."""

    name: str
    fields: list[Value]
    rows: int


def names(fields: list[Value]) -> str:
    return ", ".join(field.text for field in fields)


def listed(rows: list[str]) -> str:
    return "[" + ", ".join(f"{{{row}}}" for row in rows) + "]"


def numbered(order: str) -> str:
    return f"row_number() OVER (ORDER BY {order}) AS o"


@dataclass
class Flow:
    """Its names start with a prefix, so that many flows fit into one file."""

    random: Random
    prefix: str
    tables: dict[str, int]
    objects: list[str] = field(default_factory=list)
    views: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)

    def build(self) -> Stream:
        stream = self.source()
        steps: list[Callable[[Stream], Stream]] = [self.filter, self.expression, self.sort] * 2
        steps += [self.distinct, self.aggregate, self.join, self.union, self.window, self.select]
        for _ in range(self.random.randint(1, 7)):
            stream = self.random.choice(steps)(stream)
        return stream

    def new_name(self) -> str:
        return f"{self.prefix}_{next(self.numbers)}"

    def add(self, settings: str, sql: str, fields: list[Value], rows: int) -> Stream:
        name = self.new_name()
        self.objects.append(f"{{name: {name}, kind: {settings}}}")
        self.views.append(f"{name} AS MATERIALIZED ({sql})")
        return Stream(name, fields, rows)

    def some(self, stream: Stream, most: int) -> list[Value]:
        return self.random.sample(stream.fields, self.random.randint(1, min(most, len(stream.fields))))

    def source(self) -> Stream:
        table, rows = self.random.choice(list(self.tables.items()))
        layout = listed([f"name: {f.text}, type: {f.kind}" + f", scale: {f.scale}" * (f.scale > 0) for f in LAYOUT])
        read = self.add(f"delimited-source, path: {table}.csv, layout: {layout}", f"FROM {table}", LAYOUT, rows)
        pairs = [(old, old.named(self.new_name())) for old in LAYOUT]
        settings = listed([f"field: {old.text}, as: {new.text}" for old, new in pairs])
        sql = f"SELECT o, {', '.join(f'{old.sql} AS {new.sql}' for old, new in pairs)} FROM {read.name}"
        return self.add(f"rename, from: {read.name}, fields: {settings}", sql, [new for _, new in pairs], rows)

    def filter(self, s: Stream) -> Stream:
        either = [Formulas(self.random, s.fields).any("boolean", 2) for _ in range(2)]  # so that records are left
        condition = call("boolean", "{} or not {}", "{} IS TRUE OR {} IS NOT TRUE", *either)
        settings = f"filter, from: {s.name}, condition: {dumps(condition.text, ensure_ascii=False)}"
        return self.add(settings, f"FROM {s.name} WHERE {condition.sql}", s.fields, s.rows)

    def expression(self, s: Stream) -> Stream:
        kinds = self.random.choices(["number", "number", "text", "date", "boolean"], k=self.random.randint(1, 4))
        values = {self.new_name(): Formulas(self.random, s.fields).any(kind, 3) for kind in kinds}
        settings = listed([f"name: {n}, expression: {dumps(v.text, ensure_ascii=False)}" for n, v in values.items()])
        sql = f"SELECT *, {', '.join(f'{v.sql} AS {n}' for n, v in values.items())} FROM {s.name}"
        fields = s.fields + [value.named(name) for name, value in values.items()]
        return self.add(f"expression, from: {s.name}, fields: {settings}", sql, fields, s.rows)

    def ordering(self, s: Stream) -> tuple[str, str]:
        """Text is ordered by code point, as DuckDB orders it."""
        keys, lowest = [(key, self.random.random() < 0.4) for key in self.some(s, 3)], self.random.random() < 0.3
        rows = listed([f"field: {key.text}, order: {'de' if down else 'a'}scending" for key, down in keys])
        terms = [f"{key.sql} {'DESC' * down} NULLS {'FIRST' if lowest and not down else 'LAST'}" for key, down in keys]
        return f"{rows}, nulls_lowest: {dumps(lowest)}, case_sensitive: true", ", ".join(terms)

    def sort(self, s: Stream) -> Stream:
        keys, terms = self.ordering(s)
        sql = f"SELECT {numbered(terms + ', o')}, {names(s.fields)} FROM {s.name}"
        return self.add(f"sort, from: {s.name}, keys: {keys}", sql, s.fields, s.rows)

    def distinct(self, s: Stream) -> Stream:
        keys, keep = names(self.some(s, 2)), self.random.choice(["first", "last", "unique"])
        rank = f"row_number() OVER (PARTITION BY {keys} ORDER BY o {'DESC' * (keep == 'last')})"
        sql = f"FROM {s.name} QUALIFY {f'count(*) OVER (PARTITION BY {keys})' if keep == 'unique' else rank} = 1"
        return self.add(f"distinct, from: {s.name}, keys: [{keys}], keep: {keep}", sql, s.fields, s.rows)

    def select(self, s: Stream) -> Stream:
        fields = self.some(s, 6)
        sql = f"SELECT o, {names(fields)} FROM {s.name}"
        return self.add(f"select, from: {s.name}, fields: [{names(fields)}]", sql, fields, s.rows)

    def union(self, s: Stream) -> Stream:
        if 2 * s.rows > MOST_ROWS:
            return s
        a, b = self.filter(s), self.sort(s)
        both = f"SELECT 0 AS part, * FROM {a.name} UNION ALL BY NAME SELECT 1 AS part, * FROM {b.name}"
        sql = f"SELECT {numbered('part, o')}, {names(s.fields)} FROM ({both})"
        return self.add(f"union, from: {{a: {a.name}, b: {b.name}}}", sql, s.fields, 2 * s.rows)

    def summary(self, function: str, of: Value, rows: int) -> Value:
        """The field that a function makes."""
        if function.startswith("count"):
            return Value("", "", "integer", bound=rows).named(self.new_name())
        return replace(of, bound=of.bound * (rows if function == "sum" else 1)).named(self.new_name())

    def function_for(self, of: Value, others: list[str]) -> str:
        sums = ["sum", "sum"] * (of.is_number and of.bound < 10**13)
        return self.random.choice(["count", "min", "max", *others, *sums])

    def aggregate(self, s: Stream, keys: list[Value] | None = None) -> Stream:
        keys = keys or self.some(s, 2)[: self.random.randint(0, 6)]
        measures = [(key, "group-by") for key in keys]
        measures += [(of, self.function_for(of, ["first", "last", "count-distinct"])) for of in self.some(s, 4)]
        calls = {"group-by": "{}", "first": "first({} ORDER BY o)", "last": "last({} ORDER BY o)"}
        calls["count-distinct"] = "count(DISTINCT {})"
        fields = [self.summary(function, of, s.rows) for of, function in measures]
        rows, columns = [], []
        for (of, function), made in zip(measures, fields, strict=True):
            rows.append(f"field: {of.text}, function: {function}, as: {made.text}")
            columns.append(f"{calls.get(function, function + '({})').format(of.sql)}::{made.sql_type} AS {made.sql}")
        sql = f"SELECT min(o) AS o, {', '.join(columns)} FROM {s.name} GROUP BY ({names(keys)})"
        settings = f"aggregate, from: {s.name}, case_sensitive: true, fields: {listed(rows)}"
        return self.add(settings, sql, fields, max(s.rows, 1))

    def join(self, left: Stream) -> Stream:
        right = self.random.choice([self.filter, self.sort])(self.source())
        pairs = []
        for key in self.some(left, 2):
            fitting = [f for f in right.fields if f.kind == key.kind or (f.is_number and key.is_number)]
            pairs.append((key, self.random.choice(fitting)))
        pairs = list({other: (key, other) for key, other in pairs}.values())
        rows = left.rows * right.rows + left.rows + right.rows
        if rows > MOST_ROWS:  # so each key is to come once
            right, rows = self.aggregate(right, [other for _, other in pairs]), left.rows + right.rows
            pairs = [(key, other) for (key, _), other in zip(pairs, right.fields, strict=False)]
        kind, nulls = self.random.choice(["inner", "left", "right", "full"]), self.random.random() < 0.3
        keys = listed([f"left: {a.text}, right: {b.text}" for a, b in pairs])
        on = " AND ".join(f"{a.sql} {'IS NOT DISTINCT FROM' if nulls else '='} {b.sql}" for a, b in pairs)
        fields = left.fields + right.fields
        order = numbered("l.o NULLS LAST, r.o")
        sql = f"SELECT {order}, {names(fields)} FROM {left.name} l {kind} JOIN {right.name} r ON {on}"
        settings = f"join, from: {{left: {left.name}, right: {right.name}}}, type: {kind}, keys: {keys}"
        return self.add(f"{settings}, nulls_equal: {dumps(nulls)}", sql, fields, rows)

    def window(self, s: Stream) -> Stream:
        groups, (keys, terms) = names(self.some(s, 2)), self.ordering(s)
        over, rows, columns, fields = f"PARTITION BY {groups} ORDER BY {terms}", [], [], []
        for of in self.some(s, 4):
            function, back = self.function_for(of, []), self.random.randint(1, 3)
            summed, own = f"{function}({of.sql}) OVER", f"field: {of.text}"
            made_as, row, sql = self.random.choice(
                [
                    ("count", "row-number", f"row_number() OVER ({over}, o)"),
                    ("count", "rank", f"rank() OVER ({over})"),
                    ("count", "dense-rank", f"dense_rank() OVER ({over})"),
                    ("", f"previous, {own}, rows: {back}", f"lag({of.sql}, {back}) OVER ({over}, o)"),
                    ("", f"next, {own}, rows: {back}", f"lead({of.sql}, {back}) OVER ({over}, o)"),
                    ("", f"fill-down, {own}", f"last_value({of.sql} IGNORE NULLS) OVER ({over}, o)"),
                    (function, f"running-{function}, {own}", f"{summed} ({over}, o)"),
                    (function, f"group-{function}, {own}", f"{summed} (PARTITION BY {groups})"),
                    (function, f"moving-{function}, {own}, rows: {back + 1}", f"{summed} ({over}, o ROWS {back} PRECEDING)"),
                ]
            )
            fields.append(made := self.summary(made_as, of, s.rows))
            rows.append(f"function: {row}, as: {made.text}")
            columns.append(f"({sql})::{made.sql_type} AS {made.sql}")
        settings = f"window, from: {s.name}, group_by: [{groups}], order_by: {keys}, fields: {listed(rows)}"
        return self.add(settings, f"SELECT *, {', '.join(columns)} FROM {s.name}", s.fields + fields, s.rows)
