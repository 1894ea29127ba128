"""Four families in turn: examples over bit-vectors, examples over strings, a bit-vector function
to rewrite without addition, and a function of integers that is given by its properties.

Hard sets have only the first two, with longer programs.
"""

import string
from collections.abc import Callable
from random import Random

import numpy as np

from tcsexam_fast import Generated

WORD = "(_ BitVec 64)"
HARD_PARTS = 4
NIBBLE = "(_ BitVec 4)"
ONE = f"#x{1:016x}"
SHIFTS = {"down1": 1, "down4": 4, "down16": 16}
UNARY: dict[str, Callable[[int], int]] = {
    "bvnot": lambda x: ~x,
    "up1": lambda x: x << 1,
    "down1": lambda x: x >> 1,
    "down4": lambda x: x >> 4,
    "down16": lambda x: x >> 16,
}
BINARY: dict[str, Callable[[int, int], int]] = {
    "bvand": int.__and__,
    "bvor": int.__or__,
    "bvxor": int.__xor__,
    "bvadd": int.__add__,
}
IDENTITIES = (
    ("(bvsub (bvadd a b) (bvand a b))", "(bvor x y)"),
    ("(bvsub (bvor a b) (bvand a b))", "(bvxor x y)"),
    ("(bvsub (bvor a b) b)", "(bvand x (bvnot y))"),
    ("(bvsub (bvneg (bvand a b)) #x1)", "(bvnot (bvand x y))"),
)


def problem(
    logic: str, signature: str, rules: dict[str, str], lines: list[str], body: str, macros: str = ""
) -> Generated:
    """`rules` maps each nonterminal with its sort to its productions."""
    names = " ".join(f"({name})" for name in rules)
    productions = "\n     ".join(f"({name} ({terms}))" for name, terms in rules.items())
    target = f"(synth-fun f {signature}\n    ({names})\n    ({productions}))"
    head = f"(set-logic {logic})\n{macros}{target}"
    return Generated(
        files=("\n".join([head, *lines, "(check-synth)\n"]).encode(),),
        answer=(f"(define-fun f {signature} {body})\n".encode(),),
        best_known=1,
    )


def word_examples(random: Random, size: int) -> Generated:
    inputs = [random.getrandbits(64) for _ in range(size)]
    body, outputs = "x", inputs
    for step in range(max(2, size.bit_length() - 2)):
        if step % 2:
            name = random.choice(list(BINARY))
            body, results = f"({name} {body} x)", list(map(BINARY[name], outputs, inputs))
        else:
            name = random.choice(list(UNARY))
            body, results = f"({name} {body})", list(map(UNARY[name], outputs))
        outputs = [result % 2**64 for result in results]
    shifts = {"up1": f"(bvshl x {ONE})"} | {k: f"(bvlshr x #x{n:016x})" for k, n in SHIFTS.items()}
    macros = "".join(f"(define-fun {k} ((x {WORD})) {WORD} {term})\n" for k, term in shifts.items())
    terms = ["x", ONE, *(f"({k} Start)" for k in UNARY), *(f"({k} Start Start)" for k in BINARY)]
    pairs = zip(inputs, outputs, strict=True)
    lines = [f"(constraint (= (f #x{x:016x}) #x{y:016x}))" for x, y in pairs]
    return problem(
        "BV", f"((x {WORD})) {WORD}", {f"Start {WORD}": " ".join(terms)}, lines, body, macros
    )


def string_examples(random: Random, size: int, num_parts: int = 1) -> Generated:
    def word() -> str:
        return "".join(random.choices(string.ascii_lowercase, k=random.randint(3, 8)))

    mark, start, length = random.choice("-._"), random.randint(0, 2), random.randint(2, 3)
    programs: list[tuple[str, Callable[[str], str]]] = [
        (f"(str.substr s {start} {length})", lambda s: s[start : start + length]),
        (f"(str.++ (str.at s {start}) s)", lambda s: s[start] + s),
        (f'(str.replace s "{mark}" "")', lambda s: s.replace(mark, "", 1)),
    ]
    body, function = random.choice(programs)
    functions = [function]
    for part, function in random.choices(programs, k=num_parts - 1):
        body, functions = f"(str.++ {body} {part})", [*functions, function]
    inputs = [word() + mark + word() for _ in range(size)]
    outputs = {s: "".join(each(s) for each in functions) for s in inputs}
    rules = {
        "Text String": f's "" "{mark}" (str.++ Text Text) (str.replace Text Text Text) '
        "(str.at Text Place) (str.substr Text Place Place)",
        "Place Int": "0 1 2 3 (+ Place Place) (str.len Text) (str.indexof Text Text Place)",
    }
    lines = [f'(constraint (= (f "{s}") "{output}"))' for s, output in outputs.items()]
    return problem("SLIA", "((s String)) String", rules, lines, body)


def rewriting(random: Random, size: int) -> Generated:
    specification, body = random.choice(IDENTITIES)
    mask = f"#x{random.randrange(1, 15):x}"
    rules = {
        f"Start {NIBBLE}": f"x y {mask} (bvnot Start) (bvand Start Start) (bvor Start Start) "
        "(bvxor Start Start)"
    }
    lines = [f"(declare-var {name} {NIBBLE})" for name in "ab"]
    lines.append(f"(constraint (= (f a b) (bvxor {mask} {specification})))")
    signature = f"((x {NIBBLE}) (y {NIBBLE})) {NIBBLE}"
    return problem("BV", signature, rules, lines, f"(bvxor {body} {mask})")


def extreme(random: Random, size: int) -> Generated:
    order = random.choice(("<=", ">="))
    first, second = random.sample(range(3), 2)
    a, b = "abc"[first], "abc"[second]
    x, y = "xyz"[first], "xyz"[second]
    rules = {
        "Number Int": "x y z 0 1 (+ Number Number) (ite Test Number Number)",
        "Test Bool": "(<= Number Number) (>= Number Number)",
    }
    lines = [f"(declare-var {name} Int)" for name in "abc"]
    lines += [f"(constraint ({order} (f a b c) {name}))" for name in (a, b)]
    lines.append(f"(constraint (or (= (f a b c) {a}) (= (f a b c) {b})))")
    body = f"(ite ({order} {x} {y}) {x} {y})"
    return problem("LIA", "((x Int) (y Int) (z Int)) Int", rules, lines, body)


def generate(rng: np.random.Generator, size: int, index: int, difficulty: str) -> Generated:
    random = Random(int(rng.integers(2**63)))
    if difficulty == "hard":
        return (
            string_examples(random, size, HARD_PARTS) if index % 2 else word_examples(random, size)
        )
    families = (word_examples, string_examples, rewriting, extreme)
    return families[index % len(families)](random, size)
