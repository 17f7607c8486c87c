"""Numba's pipelines for gemsim's own functions, which leave out work that these do not need.

Numba optimises every function together with all that it calls, and emits its machine code. A
helper is only ever inlined, so here it stays LLVM's text until the outermost function is built.
"""

from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.np import arrayobj

from gemsim.compiled.jit.native import ADDRESS, ENTRY

_WORD = ir.IntType(64)
# These serve closures, `with` blocks and expressions on whole arrays, which a built-in game lacks.
_NEEDLESS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
)


class _Unbuilt(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that can be linked into other code, but cannot be run by itself."""

    codegen = SimpleNamespace(set_env=lambda _name, _environment: None)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                manager, builder = self._codegen._function_pass_manager()
                manager.run(function, builder)

    def _optimize_final_module(self) -> None:
        """Each function has been simplified, and inlining can wait."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0


class _Whole(_Unbuilt):
    """A function with all its helpers. It counts no references, so one round of passes will do."""

    def _optimize_final_module(self) -> None:
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization = False  # A game's loops are too short to gain.
        tuning.slp_vectorization = True
        passes = llvm.create_pass_builder(self._machine_without_gathers(), tuning)
        passes.getModulePassManager().run(self._final_module, passes)

    def _machine_without_gathers(self) -> Any:
        """LLVM takes gathers to be cheap, but a Xeon plays spider a fifth faster without them."""
        triple, cpu, features = self._codegen.magic_tuple()
        if "+avx2" in features:
            features += ",+prefer-no-gather"
        return llvm.Target.from_triple(triple).create_target_machine(cpu, features)

    @global_compiler_lock  # type: ignore[untyped-decorator]
    def object_code(self) -> bytes:
        self._ensure_finalized()
        self._verify_declare_only_symbols()
        return bytes(self._codegen._tm.emit_object(self._final_module))


class _Lower(lowering.Lower):  # type: ignore[misc]
    """An index is never negative, which spares each access a test."""

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._item(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        kind = self.typeof(value.name)
        item = arrayobj.load_item(self.context, self.builder, kind, pointer)
        return self.context.cast(self.builder, item, kind.dtype, resty)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if (pointer := self._item(target, index)) is None:
            return super().lower_setitem(target, index, value, signature)
        kind = self.typeof(target.name)
        item = self._cast_var(value, kind.dtype)
        return arrayobj.store_item(self.context, self.builder, kind, item, pointer)

    def _item(self, items: Any, index: Any) -> Any:
        """Where one number of an array lies, or None if something else is asked for."""
        kind, index_kind = self.typeof(items.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.containers.BaseTuple)
        kinds = list(index_kind) if is_tuple else [index_kind]
        if not (
            isinstance(kind, types.Array)
            and isinstance(kind.dtype, types.Number)
            and len(kinds) == kind.ndim
            and all(isinstance(each, types.Integer) for each in kinds)
        ):
            return None
        context, builder, loaded = self.context, self.builder, self.loadvar(index.name)
        places = cgutils.unpack_tuple(builder, loaded) if is_tuple else [loaded]
        places = [context.cast(builder, *at, types.intp) for at in zip(places, kinds, strict=True)]
        array = context.make_array(kind)(context, builder, self.loadvar(items.name))
        return cgutils.get_item_pointer(
            context, builder, kind, array, places, boundscheck=context.enable_boundscheck
        )


class _LowerWhole(_Lower):
    """A function that `Native` loads."""

    def lower_normal_function(self, description: Any) -> None:
        super().lower_normal_function(description)
        self.function.attributes.add("noinline")
        self._add_entry()
        getter = ir.Function(self.module, ir.FunctionType(_WORD, []), ADDRESS)
        builder = ir.IRBuilder(getter.append_basic_block())
        builder.ret(builder.ptrtoint(self.function, _WORD))

    def _add_entry(self) -> None:
        """A caller in Python lays out words: one for the result, one for an error, the rest."""
        kind = ir.FunctionType(self.function.ftype.return_type, [_WORD.as_pointer()])
        entry = ir.Function(self.module, kind, ENTRY)
        builder, values = ir.IRBuilder(entry.append_basic_block()), []
        for at, argument in enumerate(self.function.args):
            word = builder.gep(entry.args[0], [_WORD(at)])
            if at < len(("result", "error")):
                values.append(builder.bitcast(word, argument.type))
            else:
                values.append(builder.load(builder.bitcast(word, argument.type.as_pointer())))
        builder.ret(builder.call(self.function, values))


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "gemsim_lean_lowering"
    lowering_class = _Lower


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringWhole(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "gemsim_whole_lowering"
    lowering_class = _LowerWhole


def passes_with(lowering_pass: type, state: Any) -> list[Any]:
    """The usual pipeline, with another lowering."""
    manager = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
    manager.passes = [
        (lowering_pass if step is typed_passes.NativeLowering else step, about)
        for step, about in manager.passes
        if state.flags.nrt or step not in _NEEDLESS
    ]
    manager.finalize()
    return [manager]


class Outermost(compiler.CompilerBase):  # type: ignore[misc]
    """For a function that is called from Python, or by its address."""

    lowering: type = _LoweringWhole

    def define_pipelines(self) -> list[Any]:
        """A designer's game, which may allocate, keeps its negative indexes."""
        chosen = typed_passes.NativeLowering if self.state.flags.nrt else self.lowering
        return passes_with(chosen, self.state)

    def compile_extra(self, func: Any) -> Any:
        """Compile into a library of the kind that suits."""
        self.state.library = self._library_class()(
            self.state.targetctx.codegen(), func.__qualname__
        )
        self.state.library.enable_object_caching()
        return super().compile_extra(func)

    def _library_class(self) -> Any:
        return codegen.JITCodeLibrary if self.state.flags.nrt else _Whole


class Inlined(Outermost):
    """For a function that only compiled code calls."""

    lowering = _Lowering

    def _library_class(self) -> Any:
        return _Unbuilt
