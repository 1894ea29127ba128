"""Each task finds its instances under the keys and file names that upstream gives them."""

import json

import pytest

from tcsexam_fast._solver.instances import find_instances
from tcsexam_fast._verify.answers.task import find_solver_task

# The task, a key, and the files of that instance where they are not the key itself.
LAYOUTS = """
    ahc058-atcoder t01.txt
    bpp-bpplib ex024.txt
    ce-pace2021 heur092.gr
    celar-rlfap scen08.dzn
    christmas-tree-ahc041 h00.txt
    coloring-dimacs tx010.col
    curriculum-itc2007 h01.ctt
    cvrp-cvrplib X-n101-k25.vrp
    dfvs-pace2022 e_001
    ds-pace2025 ex001 ex001.gr
    glasscut-roadef2018 X1 X1_batch.csv X1_defects.csv global_param.csv
    gp-dimacs10 a.b.graph a.b.graph.bz2
    hs-pace2025 ex001 ex001.hgr
    itc2021-sports-timetabling ex001.xml
    jsplib-jssp ex001 ex001.txt
    logic-syn-iwls2023 ex00 ex00.truth
    maxclique-dimacs C125.9.clq
    maxcut-mqlib tx001.txt
    maxsat-mse ex001.wcnf ex001.wcnf.xz
    mr-roadef2012 x_1 model_x_1.txt assignment_x_1.txt
    nurse-inrc ex001.xml
    oscm-pace2024 1.gr
    qap-qaplib esc16f.dat
    qbf-qbfeval ex001 ex001.qdimacs.xz
    radiation-mznchallenge ex001.dzn
    scp-orlib scp41.txt
    sygus-comp ex001.sl
    tsp-tsplib a280 a280.tsp
    tw-heuristic he001 he001.gr
    vc-pace2019 vc-exact_002 vc-exact_002.gr
"""


@pytest.mark.parametrize("line", LAYOUTS.strip().splitlines(), ids=lambda line: line.split()[0])
def test_the_key_is_the_same_with_and_without_a_reference(tmp_path, line):
    task_id, key, *files = line.split()
    files = tuple(files) or (key,)
    for file in files:
        (tmp_path / file).touch()

    def found():
        instances = find_instances(find_solver_task(task_id), tmp_path, None)
        return [(member.key, member.files) for member in instances.members], instances.warnings

    assert found() == ([(key, files)], [])
    entries = {key: {"B": None, "K": 1, "B_status": "baseline_no_valid_solution"}}
    (tmp_path / "reference.json").write_text(json.dumps({"B": 28, "instances": entries}))
    assert found() == ([(key, files)], [])
