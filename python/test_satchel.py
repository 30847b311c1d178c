"""Tests of the module satchel. Run them with: python3 -m unittest discover python"""

import itertools
import os
import random
import re
import signal
import threading
import unittest
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

from satchel import RC2


def draw_clause(rng: random.Random, variable_count: int, size: int) -> list[int]:
    return [rng.randint(1, variable_count) * rng.choice((1, -1)) for _ in range(size)]


def build_hard_solver() -> RC2:
    """Return a random Max-3-SAT formula whose optimum no solver proves during a test."""
    rng, solver = random.Random(1), RC2()
    for _ in range(5000):
        solver.add_clause(draw_clause(rng, 500, 3), weight=1)
    return solver


class RC2Test(unittest.TestCase):
    def test_enumeration_agrees_with_brute_force(self) -> None:
        variable_count = 4
        for seed in range(40):
            rng = random.Random(seed)
            hard = [[v, -v] for v in range(1, variable_count + 1)] + [draw_clause(rng, variable_count, 2) for _ in range(4)]
            soft = [draw_clause(rng, variable_count, rng.randrange(3)) for _ in range(8)]
            weights = [rng.randrange(10) << (seed % 2 * 56) for _ in soft]
            assumptions = draw_clause(rng, variable_count, seed % 3)
            expected = sorted(
                (sum(weight for clause, weight in zip(soft, weights) if not set(clause) & set(model)), list(model))
                for model in itertools.product(*((v, -v) for v in range(1, variable_count + 1)))
                if all(set(clause) & set(model) for clause in hard) and set(assumptions) <= set(model)
            )
            with self.subTest(seed=seed), RC2(SimpleNamespace(hard=hard, soft=soft, wght=weights)) as solver:
                actual = [(solver.cost, model) for model in solver.enumerate(assumptions)]
                self.assertEqual([cost for cost, _ in actual], [cost for cost, _ in expected])
                self.assertCountEqual(actual, expected)

    def test_timeout_returns_the_best_model(self) -> None:
        with build_hard_solver() as solver:
            self.assertEqual(len(solver.compute(timeout=0.5) or ()), 500)
            self.assertFalse(solver.is_proved)
            with self.assertRaises(TimeoutError):
                next(solver.enumerate(timeout=0.01))

    def test_solver_is_usable_after_ctrl_c(self) -> None:
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with build_hard_solver() as solver:
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
                solver.compute()
            self.assertIsNone(solver.compute([1, -1]))
            self.assertTrue(solver.is_proved)

    def test_invalid_arguments_change_nothing(self) -> None:
        with RC2() as solver:
            for clause, weight in (([1, 0], None), ([2**30], None), ([1], -1), ([1], 2**64)):
                with self.assertRaises(ValueError):
                    solver.add_clause(clause, weight)
            self.assertEqual((solver.compute(), solver.cost), ([], 0))
        with self.assertRaises(ValueError):
            solver.compute()

    def test_manual_example_prints_its_comments(self) -> None:
        manual = (Path(__file__).parent.parent / "docs" / "migrating.md").read_text(encoding="utf-8")
        (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
        with redirect_stdout(StringIO()) as output:
            exec(example, {})
        self.assertEqual(output.getvalue().splitlines(), re.findall(r"# prints (.*)", example))
