"""Slow readers of the text formats, written from their definitions and only for small files.

Each gives the names of the inputs, the signals at the outputs, and for each signal a function that
computes it from `value`, which gives that of any other. Latches come last among both kinds of port.
They raise ValueError or LookupError for a file that they cannot read.
"""

import re
from functools import reduce
from operator import and_, or_, xor

from tests.solver.kit import require

GATES = {"and": and_, "or": or_, "xor": xor, "buf": and_, "buff": and_}
NEGATED = {"nand": "and", "nor": "or", "xnor": "xor", "not": "buf"}


def function_of(kind, content):
    """Each output as an integer with a bit for each minterm."""
    inputs, outputs, signals = READERS[kind](content.decode())

    def evaluate(output, minterm):
        def value(name):
            return minterm >> inputs.index(name) & 1 if name in inputs else signals[name](value)

        return int(value(output)) << minterm

    return [sum(evaluate(output, m) for m in range(1 << len(inputs))) for output in outputs]


def gate(kind, names):
    operation = GATES[NEGATED.get(kind, kind)]
    return lambda value: reduce(operation, map(value, names)) ^ (kind in NEGATED)


def table(rows, names):
    return lambda value: rows >> sum(value(name) << bit for bit, name in enumerate(names)) & 1


def read_aag(content):
    header, *lines = (line.split() for line in content.splitlines() if line.strip())
    num_inputs, num_latches, num_outputs, num_gates = map(int, header[2:6])
    sources, lines = lines[: num_inputs + num_latches], lines[num_inputs + num_latches :]
    signals = {0: lambda value: 0}
    for own, left, right in lines[num_outputs : num_outputs + num_gates]:
        signals[int(own)] = gate("and", [int(left), int(right)])
    inputs = [int(line[0]) for line in sources]
    signals |= {literal + 1: gate("not", [literal]) for literal in [*signals, *inputs]}
    outputs = [int(literal) for (literal,) in lines[:num_outputs]]
    return inputs, outputs + [int(line[1]) for line in sources[num_inputs:]], signals


def cover(names, rows):
    def compute(value):
        point = "".join(str(int(value(name))) for name in names)
        holds = any(re.fullmatch("".join(row[:-1]).replace("-", "."), point) for row in rows)
        return holds != any(row[-1] == "0" for row in rows)

    return compute


def read_blif(content):
    ports, latches, signals, rows = {".inputs": [], ".outputs": []}, [], {}, None
    for command, *words in filter(None, map(str.split, re.sub("#.*", "", content).splitlines())):
        if command in ports:
            ports[command] += words
        elif command == ".latch":
            latches.append(words)
        elif command == ".conn":
            signals[words[1]] = gate("buf", words[:1])
        elif command == ".names":
            signals[words[-1]] = cover(words[:-1], rows := [])
        elif command not in (".model", ".end"):
            rows.append([command, *words])
    inputs = ports[".inputs"] + [words[1] for words in latches]
    return inputs, ports[".outputs"] + [words[0] for words in latches], signals


def read_bench(content):
    ports, latches, signals = {"INPUT": [], "OUTPUT": []}, {}, {}
    for line in filter(str.strip, re.sub("#.*", "", content).splitlines()):
        first, *words = re.findall(r"[^\s(),=]+", line)
        if "=" not in line:
            ports[first] += words
        elif words[0] == "DFF":
            latches[first] = words[1]
        elif words[0] == "LUT":
            signals[first] = table(int(words[1], 16), words[2:])
        elif words[0] in ("gnd", "vdd"):
            signals[first] = table(words[0] == "vdd", [])
        else:
            signals[first] = gate(words[0].lower(), words[1:])
    return [*ports["INPUT"], *latches], [*ports["OUTPUT"], *latches.values()], signals


def expression(text):
    """Python's operators bind as Verilog's do, so only the other forms are rewritten."""
    text = re.sub(r"\d+'([bh])(\w+)", lambda m: str(int(m[2], 2 if m[1] == "b" else 16)), text)
    text = re.sub(r"[A-Za-z_]\w*(?:\[\d+\])?", lambda name: f"value({name[0]!r})", text)
    text = re.sub(r"\{(.*)\}", r"joined(\1)", text)
    text = re.sub(r"(.*)\?(.*):(.*)", r"(\2) if (\1) & 1 else (\3)", text)

    def joined(*bits):
        return reduce(lambda high, low: 2 * high + low % 2, bits, 0)

    return lambda value: eval(text, {"value": value, "joined": joined})


def read_verilog(content):
    header, *statements, end = re.sub("//.*", "", content).split(";")
    require(end.strip() == "endmodule")
    kinds, latches, signals = {}, [], {}
    for statement in statements:
        statement = re.sub(r"\s*\[\s*(\d+)\s*\]", r"[\1]", statement)
        first, *words = re.findall(r"[\w']+(?:\[\d+\])?", statement)
        if first in ("input", "output"):
            kinds |= dict.fromkeys(words, first)
        elif first == "assign":
            whole = expression(statement.partition("=")[2].strip())
            for name, bit in [(words[0], 0), (f"{words[0]}[0]", 0), (f"{words[0]}[1]", 1)]:
                signals[name] = lambda value, whole=whole, bit=bit: whole(value) >> bit & 1
        elif first == "always":
            latches.append(words[2])
            following = expression(statement.partition("<=")[2].strip())
            signals[words[2], "next"] = lambda value, following=following: following(value) & 1
        elif first not in ("wire", "reg"):
            output, *names = re.findall(r"[^\s,)]+", statement.partition("(")[2])
            signals |= {constant: table(int(constant[-1]), []) for constant in ("0", "1", "1'b0")}
            signals[output] = gate(first, names)
    ports = re.findall(r"\w+", header.partition("(")[2])
    inputs, outputs = ([p for p in ports if kinds[p] == kind] for kind in ("input", "output"))
    return inputs + latches, outputs + [(latch, "next") for latch in latches], signals


READERS = {"aag": read_aag, "blif": read_blif, "bench": read_bench, "verilog": read_verilog}
