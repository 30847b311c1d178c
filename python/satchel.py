"""Satchel's MaxSAT solver for Python, in the shape of PySAT's RC2.

The module needs only the shared IPAMIR library: the file that SATCHEL_LIBRARY names, or else
libipamirsatchel.so in the module's directory.
"""

from __future__ import annotations

import ctypes
import functools
import operator
import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

_STOPPED_WITH_MODEL, _UNSATISFIABLE, _OPTIMAL, _ERROR = 10, 20, 30, 40
# The library's odd variables are the caller's, and its even ones relax soft clauses.
_MAX_VARIABLE = 2**30 - 1
_MAX_WEIGHT_SUM = 2**64 - 2
_TerminateFunction = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)


class Formula(Protocol):
    """The attributes of PySAT's WCNF that the solver reads."""

    @property
    def hard(self) -> Sequence[Sequence[int]]: ...
    @property
    def soft(self) -> Sequence[Sequence[int]]: ...
    @property
    def wght(self) -> Sequence[int]: ...


@functools.cache
def _load_library() -> ctypes.CDLL:
    library = ctypes.CDLL(os.environ.get("SATCHEL_LIBRARY") or str(Path(__file__).with_name("libipamirsatchel.so")))
    pointer, literal = ctypes.c_void_p, ctypes.c_int32
    for function, result, parameters in (
        (library.ipamir_init, pointer, ()),
        (library.ipamir_release, None, (pointer,)),
        (library.ipamir_add_hard, None, (pointer, literal)),
        (library.ipamir_add_soft_lit, None, (pointer, literal, ctypes.c_uint64)),
        (library.ipamir_assume, None, (pointer, literal)),
        (library.ipamir_solve, ctypes.c_int, (pointer,)),
        (library.ipamir_val_obj, ctypes.c_uint64, (pointer,)),
        (library.ipamir_val_lit, literal, (pointer, literal)),
        (library.ipamir_set_terminate, None, (pointer, pointer, _TerminateFunction)),
    ):
        function.restype, function.argtypes = result, parameters
    return library


class RC2:
    """An incremental MaxSAT solver on DIMACS literals.

    After compute, cost is that of the model or None, and is_proved says whether the model is optimal or, without
    a model, whether there is none.
    """

    def __init__(self, formula: Formula | None = None) -> None:
        self._handle: int | None = None
        self._library = _load_library()
        self._handle = self._library.ipamir_init()
        self._variables: set[int] = set()
        self._unit_weights: dict[int, int] = {}  # by the library's literal that costs the weight
        self._relaxation_count = 0
        self._weight_sum = 0
        self.cost: int | None = None
        self.is_proved = False
        if formula is not None:
            if getattr(formula, "atms", None):
                raise ValueError("the formula has at-most constraints: encode them as clauses")
            for clause in formula.hard:
                self.add_clause(clause)
            for clause, weight in zip(formula.soft, formula.wght, strict=True):
                self.add_clause(clause, weight)

    def __enter__(self) -> RC2:
        return self

    def __exit__(self, *_: object) -> None:
        self.delete()

    def __del__(self) -> None:
        self.delete()

    def delete(self) -> None:
        """Free the solver. No other method may be called afterwards."""
        if self._handle is not None:
            self._library.ipamir_release(self._handle)
            self._handle = None

    def _map_literals(self, literals: Iterable[int]) -> list[int]:
        if self._handle is None:
            raise ValueError("the solver is deleted")
        checked = [operator.index(literal) for literal in literals]
        for literal in checked:
            if not 0 < abs(literal) <= _MAX_VARIABLE:
                raise ValueError(f"a literal must be non-zero and at most {_MAX_VARIABLE} in magnitude, got {literal}")
        self._variables.update(map(abs, checked))
        return [2 * literal - 1 if literal > 0 else 2 * literal + 1 for literal in checked]

    def add_clause(self, clause: Iterable[int], weight: int | None = None) -> None:
        """Add a hard clause or, with a weight, one whose violation costs that weight."""
        if weight is not None and not 0 <= operator.index(weight) <= _MAX_WEIGHT_SUM - self._weight_sum:
            raise ValueError(f"the weights must be non-negative and add up to at most 2**64 - 2, got {weight}")
        literals = self._map_literals(clause)
        if weight is not None:
            weight = operator.index(weight)
            self._weight_sum += weight
            if len(literals) == 1:
                total = self._unit_weights[-literals[0]] = self._unit_weights.get(-literals[0], 0) + weight
                self._library.ipamir_add_soft_lit(self._handle, -literals[0], total)
                return
            self._relaxation_count += 1
            literals.append(2 * self._relaxation_count)
            self._library.ipamir_add_soft_lit(self._handle, literals[-1], weight)
        for literal in (*literals, 0):
            self._library.ipamir_add_hard(self._handle, literal)

    def _solve_interruptibly(self, timeout: float | None) -> int:
        """Solve on another thread, so that this one receives Ctrl-C."""
        deadline = None if timeout is None else time.monotonic() + timeout
        is_interrupted, is_finished = threading.Event(), threading.Event()
        codes: list[int] = []

        def should_terminate(_: int | None) -> bool:
            return is_interrupted.is_set() or (deadline is not None and time.monotonic() >= deadline)

        def run_solver() -> None:
            callback = _TerminateFunction(should_terminate)
            self._library.ipamir_set_terminate(self._handle, None, callback)
            codes.append(self._library.ipamir_solve(self._handle))
            is_finished.set()

        threading.Thread(target=run_solver).start()
        try:
            is_finished.wait()
        finally:
            is_interrupted.set()
            is_finished.wait()
        return codes[0]

    def compute(self, assumptions: Iterable[int] = (), timeout: float | None = None) -> list[int] | None:
        """Return a model of minimum cost in which the assumptions hold, or None if there is none.

        The model has a literal for each variable in use, in ascending order. After timeout seconds, the result is
        the best model so far or None, and is_proved is False. Ctrl-C raises KeyboardInterrupt.
        """
        for literal in self._map_literals(assumptions):
            self._library.ipamir_assume(self._handle, literal)
        self.cost, self.is_proved = None, False
        code = self._solve_interruptibly(timeout)
        if code == _ERROR:
            raise RuntimeError("the solver has failed")
        self.is_proved = code in (_OPTIMAL, _UNSATISFIABLE)
        if code not in (_OPTIMAL, _STOPPED_WITH_MODEL):
            return None
        self.cost = self._library.ipamir_val_obj(self._handle)
        get_value = self._library.ipamir_val_lit
        return [v if get_value(self._handle, 2 * v - 1) > 0 else -v for v in sorted(self._variables)]

    def enumerate(self, assumptions: Iterable[int] = (), timeout: float | None = None) -> Iterator[list[int]]:
        """Yield the models by ascending cost, and exclude each one with a hard clause.

        It raises TimeoutError if one model takes more than timeout seconds.
        """
        assumed = list(assumptions)
        while (model := self.compute(assumed, timeout)) is not None and self.is_proved:
            self.add_clause(-literal for literal in model)
            yield model
        if not self.is_proved:
            raise TimeoutError(f"the next model was not proved optimal within {timeout} seconds")
