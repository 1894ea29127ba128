"""The provers that read adders: each alone against brute force, and then on wide arithmetic."""

from collections import Counter
from random import Random

import pytest
from tcsexam_fast._tasks.generating.circuit import Builder

from tcsexam_fast import cec
from tests.cec import datapaths
from tests.cec.adders import ADDERS, TREES
from tests.cec.datapaths import DESIGNS, ENCODINGS, Architecture
from tests.cec.pairs import ON_CELLS, certified, compare, fault_in, rewritten, with_rare_fault
from tests.circuits.plain import function_of, parse_binary

PROVERS = {"sweep", "exhaustive", "outside", *ON_CELLS}
SMALL_INPUTS = 12
REFERENCE = Architecture("plain", "dadda", "ripple")


def removed_by(found, name):
    provers = found["statistics"]["provers"]
    return sum(prover["gates_removed"] for prover in provers if prover["name"] == name)


def small_pairs(design):
    """Equal as built, and then with faults, which may be rare or harmless."""
    for seed in range(40):
        random = Random(seed)
        width = random.randint(2, max(2, SMALL_INPUTS // DESIGNS[design][1]))
        a, b = datapaths.pair(design, width, seed, shuffle=True, styled=seed % 2)
        if seed % 4 == 3:
            b = rewritten(random, b, share=0.1)
        yield a, b
        for _ in range(5):
            yield a, datapaths.mutated(random, b)


@pytest.mark.parametrize("design", DESIGNS)
def test_each_prover_alone_agrees_with_brute_force(design):
    """Simulation is off, so that every fault reaches the prover."""
    counts = Counter()
    for a, b in small_pairs(design):
        expected = "equivalent" if function_of(a) == function_of(b) else "different"
        counts[expected] += 1
        for prover in ("algebra", "diagrams"):
            found = compare(a, b, without={"simulation", *PROVERS - {prover}}, budget=0.01)
            assert found["status"] in (expected, "undecided")
            counts[prover, found["status"]] += 1
            counts[prover] += removed_by(found, prover)
            assert_open_outputs_cover_faults(a, b, found)
    assert min(counts["equivalent"], counts["different"]) >= 40
    assert counts["algebra"] and counts["diagrams"] and counts["algebra", "different"]


def assert_open_outputs_cover_faults(a, b, found):
    """A wrong proof of one output must not hide behind another that stays open."""
    if found["status"] == "undecided":
        pairs = enumerate(zip(function_of(a), function_of(b), strict=True))
        assert {index for index, (x, y) in pairs if x != y} <= set(found["open_outputs"])


def adder(name, width):
    builder = Builder(2 * width)
    outputs = ADDERS[name](builder, builder.inputs[:width], builder.inputs[width:])
    return parse_binary(builder.aiger(outputs))[0]


@pytest.mark.parametrize("prover", ON_CELLS)
@pytest.mark.parametrize("name", [name for name in ADDERS if name != "ripple"])
def test_wide_adders_and_their_rare_faults(name, prover):
    a, b = adder("ripple", 24), adder(name, 24)
    without = {"simulation", *PROVERS - {prover}}
    assert compare(a, b, without=without - {"simulation"})["status"] == "equivalent"
    for seed in range(4):
        faulty = with_rare_fault(Random(seed), b, 40)
        assert compare(a, faulty, without=without, budget=0.01)["status"] != "equivalent"


def proved_by_algebra(a, b):
    found = compare(a, b, without=["exhaustive", "outside"], budget=0.02)
    return found["status"] == "equivalent" and removed_by(found, "algebra") > 0


@pytest.mark.parametrize("name", ADDERS)
def test_products_with_every_final_adder(name):
    other = Architecture("booth", "wallace", name)
    assert proved_by_algebra(*datapaths.pair("product", 24, architectures=(REFERENCE, other)))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("tree", TREES)
def test_signed_products_with_every_tree_in_any_port_order(tree, encoding):
    architectures = (REFERENCE, Architecture(encoding, tree, "brent-kung"))
    pair = datapaths.pair("signed", 24, architectures=architectures, shuffle=True, styled=True)
    assert proved_by_algebra(*pair)


@pytest.mark.parametrize("design", [design for design in DESIGNS if design != "chained"])
def test_identities_with_fast_adders_inside(design):
    architectures = (
        Architecture("plain", "wallace", "kogge-stone"),
        Architecture("plain", "dadda", "sklansky"),
    )
    assert proved_by_algebra(*datapaths.pair(design, 20, architectures=architectures, shuffle=True))


@pytest.mark.parametrize(
    ("design", "width", "first", "second"),
    [
        ("product", 64, "plain/dadda/ripple", "booth8/array/kogge-stone"),
        ("product", 64, "plain/wallace/select", "plain/array/ling"),
        ("square", 40, "plain/dadda/sklansky", "plain/array/kogge-stone"),
        ("embedded", 32, "booth/queue/sklansky", "plain/wallace/brent-kung"),
        ("sum", 32, "plain/dadda/sklansky", "plain/array/kogge-stone"),
        ("embedded", 32, "plain/array/ripple", "booth8/array/kogge-stone"),
        ("product", 32, "plain/array/ripple", "booth8/array/ling"),
        ("product", 20, "plain/array/ripple", "booth8/array/select"),
        ("product", 24, "plain/array/ripple", "plain/wallace/skip"),
        ("dot", 16, "plain/array/ripple", "plain/array/skip"),
        ("product", 24, "plain/array/ripple", "plain/compressor/skip"),
        ("square", 24, "plain/array/ripple", "plain/array/skip"),
        ("square", 20, "booth8/wallace/han-carlson", "booth/array/ladner-fischer"),
    ],
)
def test_rare_carries_shared_bits_and_words_whose_low_bits_are_merged(design, width, first, second):
    architectures = [Architecture(*name.split("/")) for name in (first, second)]
    a, b = datapaths.pair(design, width, architectures=architectures, shuffle=True)
    found, proof = certified(a, b, without=PROVERS - {"sweep", "algebra"}, budget=0.02)
    assert found["status"] == "equivalent"
    assert fault_in(proof, a, b) is None
    faulty = with_rare_fault(Random(0), b, min(b.num_inputs, 36))
    assert compare(a, faulty, budget=0.005)["status"] != "equivalent"


def test_the_first_turns_depend_on_how_alike_the_circuits_are():
    architectures = (REFERENCE, Architecture("booth", "wallace", "sklansky"))
    a, b = datapaths.pair("product", 32, architectures=architectures)
    unlike = compare(a, b, without=["exhaustive"])
    alike = compare(a, rewritten(Random(0), a, share=0.1))
    assert unlike["status"] == alike["status"] == "equivalent"
    work = {each["name"]: each["work"] for each in unlike["statistics"]["provers"]}
    assert work["sweep"] < work["algebra"] / 2
    assert [each["name"] for each in alike["statistics"]["provers"] if each["turns"]] == ["sweep"]


def test_a_fault_that_simulation_misses_is_read_from_the_polynomial():
    """One is added to the product only where twelve inputs are all true."""
    width = 16

    def product(faulty):
        builder = Builder(2 * width)
        a, b = builder.inputs[:width], builder.inputs[width:]
        extra = [[builder.all_of(builder.inputs[:12])]] * faulty
        path = datapaths.Datapath(builder, Architecture("booth" if faulty else "plain", "dadda"))
        return parse_binary(builder.aiger(path.total(2 * width, [(a, b)], extra)))[0]

    found = compare(product(False), product(True), without={"simulation", *PROVERS - {"algebra"}})
    assert found["status"] == "different"


def parities(seed, num_inputs=300, length=150):
    builder, outputs = Builder(num_inputs), []
    for row in range(20):
        bits = Random(row).sample(builder.inputs, length)
        while len(bits) > 1:
            Random(seed).shuffle(bits)
            bits.append(builder.xor(bits.pop(), bits.pop()))
        outputs += bits
    return parse_binary(builder.aiger(outputs))[0]


def test_parities_in_another_order():
    found = compare(parities(0), parities(1), without=PROVERS - {"algebra"})
    assert found["status"] == "equivalent"


@pytest.mark.parametrize("design", ["product", "signed", "multiply-add", "difference", "sum"])
def test_what_yosys_makes_of_one_design(need_program, tmp_path, design):
    flows = ("unoptimised kogge-stone", "unoptimised booth")
    paths = [
        datapaths.synthesised(need_program("yosys"), design, 20, flow, tmp_path) for flow in flows
    ]
    assert cec(*paths, budget=0.02).status == "equivalent"
