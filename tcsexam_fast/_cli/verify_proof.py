"""Check a certificate that two circuits are equivalent."""

import argparse

from tcsexam_fast._verify.circuits.verify_proof import verify_proof

from ._arguments import add_circuit_pair
from ._verdicts import print_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_circuit_pair(parser)
    parser.add_argument("folder", metavar="DIR", help="the folder that `cec --proof` wrote")


def run(arguments: argparse.Namespace) -> int:
    verdict = verify_proof(arguments.a, arguments.b, arguments.folder, match=arguments.match)
    return print_verdict(verdict, as_json=arguments.json)
