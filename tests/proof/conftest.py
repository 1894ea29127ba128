import pytest


@pytest.fixture(autouse=True)
def lean(need_program):
    return need_program("lean")
