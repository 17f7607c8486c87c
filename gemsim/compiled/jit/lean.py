"""Numba's pipelines for gemsim's own functions, which leave out work that these do not need.

Numba optimises every function together with all that it calls, and emits its machine code. A
helper is only ever inlined, so here it stays LLVM's text until the outermost function is built.
"""

from types import SimpleNamespace
from typing import Any

from numba.core import cgutils, codegen, compiler, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.np import arrayobj


class _Unbuilt(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that can be linked into other code, but cannot be run by itself."""

    codegen = SimpleNamespace(set_env=lambda _name, _environment: None)

    def _optimize_final_module(self) -> None:
        """Each function has been simplified, and inlining can wait."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A function with all its helpers. It counts no references, so one round of passes will do."""

    def _optimize_final_module(self) -> None:
        # A game's loops are too short to gain from being vectorised.
        passes = self._codegen._pass_builder(opt=2, loop_vectorize=False, slp_vectorize=True)
        passes.getModulePassManager().run(self._final_module, passes)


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


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "gemsim_lean_lowering"
    lowering_class = _Lower


def passes_with(lowering_pass: type, state: Any) -> list[Any]:
    """The usual pipeline, with another lowering."""
    manager = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
    manager.passes = [
        (lowering_pass if step is typed_passes.NativeLowering else step, about)
        for step, about in manager.passes
    ]
    manager.finalize()
    return [manager]


class Outermost(compiler.CompilerBase):  # type: ignore[misc]
    """For a function that is called from Python, or by its address."""

    def define_pipelines(self) -> list[Any]:
        """A designer's game, which may allocate, keeps its negative indexes."""
        is_designed = self.state.flags.nrt
        return passes_with(typed_passes.NativeLowering if is_designed else _Lowering, self.state)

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

    def _library_class(self) -> Any:
        return _Unbuilt
