"""Numba's pipeline for a designer's functions, in which every fault keeps its line."""

import ctypes
import re
from typing import Any

import llvmlite.binding
import numba
from llvmlite import ir as llvm
from numba.core import cgutils, compiler, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

from gemsim.compiled.jit.lean import passes_with
from gemsim.compiled.source_map import UNUSABLE, SourceMap, last_mark, mark_of
from gemsim.errors import RulesError
from gemsim.support.bytecode import first_use
from gemsim.support.text import did_you_mean

MOST_JUMPS = 200_000_000  # In one call. Compiled code cannot be interrupted, so it must give up.
MOST_DEPTH = 10_000  # Of recursive calls, in all threads together.
_SYMBOL = "gemsim_last_mark"
_WORD = llvm.IntType(64)

llvmlite.binding.add_symbol(_SYMBOL, ctypes.addressof(last_mark))


def _origin(function: Any) -> tuple[SourceMap, Any]:
    """What `Compiler` attached to its copy of a function."""
    return function.source_map, function.original


def _before_exit(block: Any) -> Any:
    builder = llvm.IRBuilder(block)
    builder.position_before(block.terminator)
    return builder


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, inst: Any) -> None:
        source_map, function = _origin(self.func_ir.func_id.func)
        self.func_ir.func_id.func.checks.add("lines")
        if isinstance(inst, ir.SetAttr) and (cause := self._refusal(inst)):
            raise source_map.error(function, inst.loc.line, cause)
        blocks = self.builder.function.blocks
        first, known = self.builder.block, len(blocks)
        if isinstance(inst, ir.Jump | ir.Branch):
            self._count_jump()
        elif isinstance(inst, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            self._check_whole(inst)
        super().lower_inst(inst)
        if not self._calls_designer(inst):
            for block in (first, *blocks[known:]):
                self._mark_exit(block, mark_of(function, inst.loc.line))

    def lower_function_body(self) -> Any:
        """Too deep a recursion would crash Python, so a recursive function counts its calls."""
        source_map, function = _origin(self.func_ir.func_id.func)
        self.func_ir.func_id.func.checks.add("recursion")
        if not source_map.is_recursive(function):
            return super().lower_function_body()
        depth = cgutils.add_global_variable(self.module, _WORD, "depth")
        depth.linkage, depth.initializer = "internal", _WORD(0)
        calls = self.builder.atomic_rmw("add", depth, _WORD(1), "monotonic")
        too_deep = self.builder.icmp_signed(">", calls, _WORD(MOST_DEPTH))
        self._raise_if(too_deep, RecursionError, "it calls itself without end")
        for block in self.function.blocks:
            self._mark_exit(block, mark_of(function, function.__code__.co_firstlineno))
        entry = super().lower_function_body()
        for block in self.function.blocks:
            if isinstance(block.terminator, llvm.Ret):
                _before_exit(block).atomic_rmw("sub", depth, _WORD(1), "monotonic")
        return entry

    def _raise_if(self, condition: Any, kind: type, message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, kind, (message,))

    def _refusal(self, inst: Any) -> str | None:
        record = self.typeof(inst.target.name)
        if "blank_notes" in getattr(record, "fields", ()):
            return "options cannot be changed during a game. Keep what changes in the state"
        is_list = isinstance(record, types.Record) and isinstance(
            record.typeof(inst.attr), types.Array
        )
        if is_list and not isinstance(self.typeof(inst.value.name), types.Array):
            return f"a list of the state is filled in place, as in s.{inst.attr}[:] = ..."
        return None

    def _check_whole(self, inst: Any) -> None:
        """Numba would drop the fraction of what is stored among whole numbers."""
        target = self.typeof(inst.target.name)
        is_field = isinstance(inst, ir.SetAttr) and isinstance(target, types.Record)
        place = target.typeof(inst.attr) if is_field else getattr(target, "dtype", None)
        if isinstance(place, types.Integer) and isinstance(
            self.typeof(inst.value.name), types.Float
        ):
            value = self.loadvar(inst.value.name)
            whole = self.builder.sitofp(self.builder.fptosi(value, _WORD), value.type)
            cause = "this holds whole numbers. Divide with //, or give it a first value such as 0.0"
            self._raise_if(self.builder.fcmp_unordered("!=", value, whole), ValueError, cause)

    def _calls_designer(self, inst: Any) -> bool:
        """Such a callee has marked its own line, which is the nearer one."""
        call = getattr(inst, "value", None)
        if not (isinstance(call, ir.Expr) and call.op == "call"):
            return False
        callee = self.typeof(call.func.name)
        return isinstance(callee, types.Dispatcher) and hasattr(
            callee.dispatcher.py_func, "source_map"
        )

    def _count_jump(self) -> None:
        builder = self.builder
        if not hasattr(self, "_jumps"):
            self._jumps = cgutils.alloca_once(builder, _WORD, zfill=False)
        count = builder.add(builder.load(self._jumps), _WORD(1))
        builder.store(count, self._jumps)
        endless = builder.icmp_signed(">", count, _WORD(MOST_JUMPS))
        self._raise_if(endless, RuntimeError, "this loop does not end")

    def _mark_exit(self, block: Any, mark: int) -> None:
        """A function returns a status, which is positive after an exception."""
        last = block.terminator
        if isinstance(last, llvm.Ret) and getattr(last.return_value, "constant", 1) > 0:
            slot = self.module.globals.get(_SYMBOL) or llvm.GlobalVariable(
                self.module, _WORD, _SYMBOL
            )
            _before_exit(block).store(_WORD(mark), slot)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "gemsim_lowering"
    lowering_class = _Lower


class Designed(compiler.CompilerBase):  # type: ignore[misc]
    """For a designer's own function."""

    def define_pipelines(self) -> list[Any]:
        """The usual passes, with a lowering that marks lines."""
        return passes_with(_Lowering, self.state)

    def compile_extra(self, func: Any) -> Any:
        """Compile, or say in a line what cannot be compiled."""
        func.checks = set()
        try:
            result = super().compile_extra(func)
        except RulesError:
            raise
        except Exception as error:
            source_map, function = _origin(func)
            if isinstance(error, KeyError):  # Numba's word for a field that a record lacks.
                line, cause = (
                    first_use(function, error.args[0]),
                    _no_field(error.args[0], self.state.args),
                )
            else:
                line, cause = _line_of(error), _cause(error)
            raise source_map.error(function, line, cause) from None
        if func.checks != {"lines", "recursion"}:  # A faulty game would be played in silence.
            raise RulesError(
                f"gemsim cannot check your game for mistakes under Numba {numba.__version__}. "
                "Install gemsim again with pip, which picks a Numba that it was tested with."
            )
        return result


class Adapting(compiler.Compiler):  # type: ignore[misc]
    """For a function that calls a designer's, and fails only if that returns the wrong thing."""

    def compile_extra(self, func: Any) -> Any:
        """Compile, or say what was expected. A value that may be None will not do either."""
        source_map, adapter = _origin(func)
        try:
            result = super().compile_extra(func)
            if not any(type(kind).__name__ == "Optional" for kind in self.state.typemap.values()):
                return result
        except RulesError:
            raise
        except Exception:
            pass
        raise source_map.error(adapter.expects[0], None, adapter.expects[1])


def _line_of(error: Exception) -> int | None:
    if line := getattr(getattr(error, "loc", None), "line", None):
        return int(line)
    found = re.search(r'(?:Raised from .*\(|File ".*", line )(\d+)', str(error))
    return int(found[1]) if found else None


_HINTS = {
    r"NameError: name '(\w+)' is not defined": "the name {0} is not defined. It must exist before "
    "register is called",
    r"Untyped global name '(\w+)'": UNUSABLE,
    r"Unknown attribute 'value' of type (?:int|Literal)": "a member of an IntEnum is already a "
    "number here. Leave out .value",
    r"Cannot unify (.+?) and (.+?) for '([A-Za-z_]\w*)": "{2} holds two kinds of value, "
    "{0} and {1}. Give each its own name",
    r"Can't unify return type": "it must return the same kind of value on every path",
    r"(?s)setitem\(readonly": "a list from outside the function cannot be changed. Keep what "
    "changes in the state",
    r"Unknown attribute '(\w+)' of type (?:nested|unaligned )?array": "a list of the state has a "
    "fixed length, and no {0}. Keep a count beside it",
    r"STORE_GLOBAL": "a variable from outside the function cannot be changed. "
    "Keep what changes in the state",
    r"IMPORT_NAME": "an import must stand outside the function",
    r"yield in a closure": "put a comprehension in square brackets, as in sum([x for x in row])",
    r"<function award_": "award takes (s, seat, points, source), in which the source is a number: "
    "its place among the sources",
    r"<function hide_": "hide takes (unseen, items), with one row of whole numbers of the state. "
    "Keep a single secret in a list of one, and give among as a list of whole numbers",
    r"<function take_": "take takes (items, place), with one row of whole numbers",
    r"<function (roll|shuffle|finish|end_turn)_": "{0} takes the state s first. See help({0})",
}


def _no_field(name: str, arguments: Any) -> str:
    fields = [f for kind in arguments or () for f in getattr(kind, "fields", ()) if f[0] != "_"]
    if name in fields:
        return f"{name!r} is not there. The state's values are in s, and the options in r"
    hint = did_you_mean(name, fields) or " Declare it in register"
    return f"neither the state nor the options have {name!r}.{hint}"


def _cause(error: Exception) -> str:
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    for pattern, hint in _HINTS.items():
        if found := re.search(pattern, text):
            return hint.format(*found.groups())
    text = re.sub(r"Record\(.*?;(?:True|False)\)", "state", text)
    lines = [line.strip(" >") for line in text.splitlines() if not line.startswith("Failed in")]
    lines = [line for line in lines if line] or [type(error).__name__]
    is_call = lines[0].startswith("No implementation") and len(lines) > 1
    said = f"there is no {lines[1]}" if is_call else lines[0]
    return f"Numba cannot compile this: {said[:200].rstrip('.:')}"
