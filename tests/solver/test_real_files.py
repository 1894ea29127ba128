"""Files as programs of each field write them, and files whose rules or counts do not hold."""

import pytest

from tcsexam_fast import check, load_instance
from tests.solver.kit import assert_broken, assert_invalid, own_format_verdict, small, text

SQUARE = (
    "DIMENSION: 4 / EDGE_WEIGHT_TYPE: EUC_2D / NODE_COORD_SECTION / 1 0 0 / 2 0 5 / 3 12 5 / 4 12 0"
)
WEIGHTS = (
    "DIMENSION: 3 / EDGE_WEIGHT_TYPE: EXPLICIT / EDGE_WEIGHT_FORMAT: UPPER_ROW / "
    "EDGE_WEIGHT_SECTION"
)
DEMANDS = "DEMAND_SECTION / 1 0 / 2 2 / 3 2 / 4 2"
DEPOT = "DEPOT_SECTION / 1 / -1"
VAN = f"CAPACITY: 4 / {SQUARE} / {DEMANDS} / {DEPOT}"
ROUTES = "Route #1: 1 2 / Route #2: 3"
FLOWS = "0 3 / 1 0 / 0 5 / 2 0"
CLAUSES = "5 -1 0 / 2 1 -2 0 / 3 2 0"
TAILLARD = "4 1 / 2 6 / Machines / 2 1 / 1 2"


@pytest.mark.parametrize(
    ("task", "instance", "answer", "value", "remark"),
    [
        ("tsp-tsplib", SQUARE, "4 / 0 1 2 3", 34, "a count and a tour, with cities from 0"),
        ("tsp-tsplib", SQUARE, "0 2 1 3", 50, "cities from 0"),
        ("tsp-tsplib", SQUARE, "[1, 2, 3, 4, 1]", 34, "a closed tour"),
        ("tsp-tsplib", SQUARE, "4 4 / 0 1 5 / 1 2 12 / 2 3 5 / 3 0 12", 34, "a list of edges"),
        ("tsp-tsplib", SQUARE, "1.0e+00 / 2.0e+00 / 3.0e+00 / 4.0e+00", 34, ""),
        (
            "tsp-tsplib",
            SQUARE,
            "COMMENT : Length = 30 / TOUR_SECTION / 1 2 3 4 -1",
            34,
            "states 30",
        ),
        ("cvrp-cvrplib", VAN, f"Name : x / Solution / {ROUTES} / Optimal: True", 54, ""),
        ("cvrp-cvrplib", VAN, f"{ROUTES} / Route #3: / Cost 54", 54, ""),
        (
            "cvrp-cvrplib",
            VAN,
            f"{ROUTES} / Cost 53.7",
            54,
            "53.7, which is not its cost; this task rounds",
        ),
        ("qap-qaplib", f"2 / {FLOWS}", "2 / 11 / 2 1", 11, ""),
        ("qap-qaplib", f"2 / {FLOWS}", "[1, 0]", 11, "locations from 0"),
        ("maxsat-mse", f"p wcnf 2 3 9 / {CLAUSES}", "o 2 / v -1 / v 2 0", 2, "signed literals"),
        ("maxcut-mqlib", "2 1 / 1 2 7", "0,1", 7, ""),
        ("coloring-dimacs", "p edge 2 1 / e 1 2", '"2";"1";"2"', 2, ""),
    ],
)
def test_a_customary_answer_is_for_check_only(task, instance, answer, value, remark):
    verdict = check(task, text(instance), text(answer))
    assert (verdict.status, verdict.value) == ("ok", value), verdict
    assert remark in verdict.reason and bool(remark) == bool(verdict.reason)
    assert own_format_verdict(task, text(instance), text(answer)).status == "invalid"


@pytest.mark.parametrize(
    ("task", "instance", "for_solver", "answer", "value"),
    [
        ("qap-qaplib", f"2 11 / {FLOWS}", f"2 / {FLOWS}", "2 1", 11),
        ("qap-qaplib", f"2 9 11 / {FLOWS}", f"2 / {FLOWS}", "2 1", 11),
        (
            "jsplib-jssp",
            f"Nb of jobs / 2 2 81 93 10 9 / Times / {TAILLARD}",
            "2 2 / 1 4 0 1 / 0 2 1 6",
            "0 4 / 0 4",
            10,
        ),
        ("jsplib-jssp", "2 2 / 4 1 / 2 6 / 2 1 / 1 2", "2 2 / 1 4 0 1 / 0 2 1 6", "0 4 / 0 4", 10),
        ("maxsat-mse", f"p wcnf 2 3 / {CLAUSES}", f"p wcnf 2 3 11 / {CLAUSES}", "o 2 / v 01", 2),
        ("maxsat-mse", "p cnf 1 2 / 1 0 / -1 0", "p wcnf 1 2 3 / 1 1 0 / 1 -1 0", "o 1 / v 0", 1),
        (
            "maxsat-mse",
            "p wcnf 2 2 9 / 9 1 / 2 0 / 4 -1 0",
            "p wcnf 2 2 5 / 5 1 2 0 / 4 -1 0",
            "o 0 / v 01",
            0,
        ),
    ],
)
def test_solvers_get_another_form_of_instance_as_the_statement_has_it(
    task, instance, for_solver, answer, value
):
    assert check(task, text(instance), text(answer)).value == value
    assert load_instance(task, text(instance))._checker.for_solver() == text(for_solver)


@pytest.mark.parametrize(
    ("task", "instance", "reason"),
    [
        ("tsp-tsplib", f"{WEIGHTS} / 0 3 4 / 0 5 / 0", "found 6 edge weights, but UPPER_ROW has 3"),
        ("tsp-tsplib", f"TYPE: SOP / {WEIGHTS} / 3 4 5", "the TYPE is 'SOP'"),
        ("tsp-tsplib", f"{WEIGHTS} / 3 4 5.5", "found '5.5'"),
        ("tsp-tsplib", SQUARE.replace("2D", "3D"), "the EDGE_WEIGHT_TYPE is 'EUC_3D'"),
        ("tsp-tsplib", f"DIMENSION: 3 / {SQUARE}", "'DIMENSION' a second time"),
        ("tsp-tsplib", f"{SQUARE} / EOF / 5 1 1", "wanted the end of the file"),
        ("tsp-tsplib", f"{SQUARE} / GTSP_SET_SECTION / 1 1 2 -1", "found 'GTSP_SET_SECTION'"),
        ("tsp-tsplib", VAN, "vehicle routing"),
        ("cvrp-cvrplib", f"{VAN} / TIME_WINDOW_SECTION / 1 0 9", "no time windows"),
        ("cvrp-cvrplib", VAN.replace(" / 3 2", ""), "no demand for node 3"),
        ("cvrp-cvrplib", VAN.replace(f"{DEMANDS} / ", ""), "no DEMAND_SECTION"),
        ("cvrp-cvrplib", VAN.replace("3 2 /", "3 2.5 /"), "found '2.5', wanted a demand"),
        ("cvrp-cvrplib", VAN.replace("/ -1", "/ 2 / -1"), "a second depot"),
        ("cvrp-cvrplib", f"TYPE: OVRP / {VAN}", "the TYPE is 'OVRP'"),
        ("cvrp-cvrplib", f"DISTANCE: #REF! / {VAN}", "found DISTANCE"),
        ("maxsat-mse", f"p wcnf 2 4 9 / {CLAUSES}", "the header has 4 clauses, but 3 follow"),
        ("maxsat-mse", f"p wcnf 1 3 9 / {CLAUSES}", "the literal -2, but the header has 1"),
        ("maxsat-mse", "h 1 2 / 3 -1 0", "wanted the 0 that ends a clause"),
        ("qbf-qbfeval", "p cnf 2 2 / 1 2 0", "the header has 2 clauses, but 1 follow"),
        ("qbf-qbfeval", "p cnf 2 2 / 1 2 0 / -1", "wanted the 0 that ends a clause"),
        ("coloring-dimacs", "p edge 4 3 / e 1 2 / e 2 3", "the header has 3 edges, but 2 follow"),
        ("maxclique-dimacs", "p edge 2 1 / e 1 3", "found '3', wanted a vertex (1 to 2)"),
        ("dfvs-pace2022", "2 1 0 / 2 /  / 1", "the end of the file after 2 vertices"),
        ("maxcut-mqlib", "2 1 / 1 2 7 8", "found '8', wanted the end of the line"),
        ("bpp-bpplib", "2 / 9 / 4 / #DIV/0!", "a spreadsheet's error cell"),
        ("bpp-bpplib", "2 / 1,000 / 4 / 5", "no comma or semicolon"),
    ],
)
def test_an_instance_is_refused_with_the_cause(task, instance, reason):
    assert_broken(task, text(instance), reason)


@pytest.mark.parametrize("task", ["ahc058-atcoder", "christmas-tree-ahc041", "curriculum-itc2007"])
def test_nothing_may_follow_an_instance(task):
    assert_broken(task, small(task, 0).files[0] + b"\n7\n", "wanted the end of the file")


def test_the_rules_that_a_file_states_are_checked():
    assert_invalid(
        "cvrp-cvrplib", text(f"VEHICLES: 1 / {VAN}"), text(ROUTES), "by the instance's VEHICLES"
    )
    named = text(f"NAME: X-n4-k1 / {VAN}")
    assert_invalid(
        "cvrp-cvrplib", named, text(ROUTES), "cost 54, but the fleet has only 1 vehicle, by the -k"
    )
    fixed = text(f"{SQUARE} / FIXED_EDGES_SECTION / 1 3 / -1")
    assert_invalid("tsp-tsplib", fixed, b"1 2 3 4", "lacks the instance's fixed edge 1-3")
    assert own_format_verdict("tsp-tsplib", fixed, b"1 2 3 4").reason.endswith("play no part")
    assert_invalid(
        "tsp-tsplib", text(SQUARE), text("4 4 / 0 1 5 / 2 3 5 / 1 2 12 / 3 0 12"), "ends at city 1"
    )


@pytest.mark.parametrize(
    ("task", "old", "new", "reason"),
    [
        ("nurse-inrc", b'on="1"', b'on="yes"', "wanted true or false"),
        ("nurse-inrc", b"weight=", b"wieght=", "the attribute 'wieght'"),
        ("nurse-inrc", b"MaxNumAssignments", b"MaxAssignments", "the element 'MaxAssignments'"),
        ("nurse-inrc", b"</Employees>", b"</Employees><Employees/>", "a second 'Employees'"),
        ("itc2021-sports-timetabling", b" min=", b" least=", "the attribute 'least'"),
        (
            "itc2021-sports-timetabling",
            b"</Constraints>",
            b"</Constraints><Constraints/>",
            "a second",
        ),
    ],
)
def test_xml_has_no_unknown_part(task, old, new, reason):
    (instance,) = small(task, 0).files
    assert old in instance
    assert_broken(task, instance.replace(old, new), reason)


def test_a_switch_may_have_any_letter_case():
    made = small("nurse-inrc", 0)
    (instance,) = made.files
    shouted = instance.replace(b">true<", b">TRUE<").replace(b'on="1"', b'on="True"')
    assert shouted != instance
    assert check("nurse-inrc", shouted, made.answer) == check("nurse-inrc", instance, made.answer)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("0;1.578;758;0;1", "found '1.578', wanted LENGTH_ITEM"),
        ("0;1.000;758;0;1", "found '1.000', wanted LENGTH_ITEM"),
        ("0;#REF!;758;0;1 / 1;500;758;0;2", "found '#REF!'"),
        ("0;500;758;0;2 / 1;500;758;0;1", "a SEQUENCE that rises"),
        ("0;500;758;0;1;9", "found '9' in column 6"),
    ],
)
def test_a_batch_of_glass_has_one_reading(rows, reason):
    _, *others = small("glasscut-roadef2018", 0).files
    assert_broken("glasscut-roadef2018", (text(rows), *others), reason)


def test_titles_may_stand_above_a_table():
    made = small("glasscut-roadef2018", 0)
    titled = tuple(b"Exported in May 2024;;\n;;\n" + content for content in made.files)
    assert check("glasscut-roadef2018", titled, made.answer) == check(
        "glasscut-roadef2018", made.files, made.answer
    )
