"""Conventions that import-linter cannot see."""

import ast

import pytest

from tests.helpers import ROOT

FILES = sorted((ROOT / "gemsim").rglob("*.py"))
# Libraries' own, and the fields that gemsim adds to a designer's records.
OTHERS = {"_rebuild", "_reduce", "_getframe", "_dom_classes", "_awards", "_first"}
OTHERS |= {"_fields", "_field_defaults", "_replace", "_asdict", "_pass_builder"}
OTHERS |= {"_data_layout", "_function_pass_manager", "_tm"}


def is_own(node):
    return ast.unparse(node.value) in ("self", "cls", "super()")


def foreign_private_members(source):
    nodes = list(ast.walk(ast.parse(source)))
    uses = [node for node in nodes if isinstance(node, ast.Attribute)]
    defined = {node.attr for node in uses if is_own(node)}
    defined |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    defined |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    imports = (n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("gemsim"))
    used = {node.attr for node in uses} - defined | {a.name for n in imports for a in n.names}
    return {name for name in used - OTHERS if name.startswith("_") and not name.endswith("_")}


def test_the_check_sees_a_private_member_of_another_module():
    source = "from gemsim.a import _b\nclass C:\n  def f(self, c): return self._d, c._d, c._e"
    assert foreign_private_members(source) == {"_b", "_e"}


def test_no_module_reads_a_private_member_of_another():
    found = {file: foreign_private_members(file.read_bytes()) for file in FILES}
    assert {f.relative_to(ROOT).as_posix(): names for f, names in found.items() if names} == {}


@pytest.mark.parametrize("folder", sorted({file.parent for file in FILES}), ids=lambda f: f.name)
def test_no_two_files_differ_only_by_an_ending(folder):
    stems = [file.stem for file in folder.glob("*.py")]
    roots = [stem.removesuffix("s").removesuffix("ing").removesuffix("e") for stem in stems]
    assert len(set(roots)) == len(roots)
