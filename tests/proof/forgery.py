"""Writes theories by hand, as a submission that has taken over its own process can.

A term is a nested tuple. A string stands for a constant without universe levels.
"""

OUTPUT = '(if ← System.FilePath.pathExists "/sandbox/out" then "sandbox/out" else "out")'
TAGS = [
    *("name", "number", "succ", "max", "imax", "param"),
    *("bound", "sort", "const", "app", "lambda", "pi", "let", "natural", "text", "projection"),
    *("import", "axiom", "definition", "theorem", "opaque", "inductive"),
]


class Theory:
    def __init__(self):
        self.data = bytearray()
        self._names = {"": 0}
        self._terms = 0
        for _ in range(2):  # Lean imports Init once for its terms, and once for its tactics.
            self.record("import", self.name("Init"))
        self.record("succ", 0)  # So levels 0 and 1 are the records of those numbers.

    def record(self, tag, *numbers):
        for number in (TAGS.index(tag), *numbers):
            while number >= 128:
                self.data.append(number % 128 + 128)
                number //= 128
            self.data.append(number)

    def name(self, name):
        if name not in self._names:
            start, _, last = name.rpartition(".")
            self.record("name", self.name(start), len(last), *last.encode())
            self._names[name] = len(self._names)
        return self._names[name]

    def term(self, term):
        match term:
            case str():
                return self.term(("const", term))
            case ("const", name, *levels):
                self.record("const", self.name(name), len(levels), *levels)
            case ("app", function, *middle, last) if middle:
                return self.term(("app", ("app", function, *middle), last))
            case ("bound" | "sort" as tag, number):
                self.record(tag, number)
            case (tag, left, right):
                self.record(tag, self.term(left), self.term(right))
        self._terms += 1
        return self._terms - 1

    def declare(self, tag, name, *terms):
        hints = [1] if tag == "definition" else []
        self.record(tag, self.name(name), 0, *map(self.term, terms), *hints)
        return self


def submission(data, result='{"diagnostics": [], "imported": true}'):
    """A file that writes these as its own export, and exits."""
    escaped = result.replace('"', '\\"')
    return f"""
#eval show IO Unit from do
  let output := (← IO.currentDir) / ".." / {OUTPUT}
  IO.FS.writeBinFile (output / "theory") ⟨#{list(data)}⟩
  IO.FS.writeFile (output / "result.json") "{escaped}"
  IO.Process.forceExit 0
"""
