"""Z3's answers depend on neither the wall clock nor earlier jobs."""

import os
import subprocess
import sys
from contextvars import Context
from pathlib import Path
from random import Random
from threading import Event

from workbench.kernel import smt
from workbench.kernel.build import conj, disj, eq, gt, le, negate
from workbench.kernel.smt import Translation, Workspace, conclude, current_workspace
from workbench.kernel.sorts import BOOL
from workbench.kernel.terms import Var
from workbench.kernel.theorem import Theorem, assume, cite
from workbench.runtime.budget import spend, time_limit, within
from workbench.search import solver
from workbench.search.caching import lemma, per_job
from workbench.search.solver import attempt, conclude_after_precheck, truths

x = Var("x")


def test_waiting_uses_none_of_a_calls_time():
    interrupted = Event()
    with solver._cpu_limit(0.05, Workspace(), interrupted.set):
        assert not interrupted.wait(0.15)


def test_a_call_that_runs_away_is_interrupted_and_leaves_no_trace():
    random, unknowns, workspace = Random(0), [Var(f"x{i}") for i in range(8)], Workspace()

    def polynomial():
        return sum(
            random.randint(1, 9) * a**3 * b**2 - b for a in unknowns for b in random.sample(unknowns, 2)
        )

    before = workspace.context
    with time_limit(0.05):
        assert (
            attempt(negate(conj(*(eq(polynomial(), k) for k in range(8)))), "real", 10**9, workspace) is None
        )
    assert workspace.context is not before
    assert isinstance(attempt(le(0, x * x), "real", 20_000, workspace), Theorem)


def test_each_job_has_its_own_workspace_and_results():
    for get in (current_workspace, per_job(lambda: object())):
        job, other = Context(), Context()
        assert job.run(get) is job.run(get)
        assert job.run(get) is not other.run(get)


def test_a_lemma_costs_its_first_user_nothing():
    @lemma
    def costly():
        assert current_workspace() is not own
        spend(10)
        spend(10)
        return conclude(le(x, x), ())

    own = current_workspace()
    assert within(1, costly) is costly() is not None


def test_the_precheck_reads_a_model_after_a_question_that_met_its_limit():
    flags = [Var(f"p{index}", BOOL) for index in range(12)]
    translation = Translation("linear")
    translation.require(conj(*(eq(flag, gt(x, index)) for index, flag in enumerate(flags)), eq(x, 3)))
    workspace = Workspace()
    assert truths(translation, flags, workspace, effort=1) is None
    assert truths(translation, flags, workspace) == [index < 3 for index in range(12)]
    translation.require(disj(negate(flags[0]), flags[3]))
    assert truths(translation, flags, workspace) is None


def test_the_limit_of_the_precheck_does_not_bind_the_kernel():
    conclude_after_precheck(le(x, x + 1), [], effort=1)
    assert conclude(le(x, x + 1), []) is not None


def test_a_question_leaves_nothing_behind_for_the_next():
    y, workspace = Var("y"), Workspace()

    def follows(goal, *premises):
        return isinstance(smt.attempt(goal, list(map(assume, premises)), workspace=workspace), Theorem)

    assert follows(gt(x, 0), gt(x, 1))
    assert not follows(gt(x, 0))
    assert not follows(gt(x, 0), gt(y, 1))
    assert not follows(Var("p", BOOL))  # the name that x had, at another sort
    assert follows(gt(y, 0), gt(y, 1))


def test_a_remembered_answer_rests_on_the_premises_of_the_new_question():
    y = Var("y")
    assert conclude(gt(x, 0), [assume(gt(x, 1))]).hypotheses == {gt(x, 1)}
    again = conclude(gt(y, 0), [cite("a book", gt(y, 1), ())])
    assert (again.formula, again.hypotheses) == (gt(y, 0), set())
    assert {name for name, _ in again.cites} == {"a book"}


def test_running_out_of_effort_at_any_point_leaves_the_heap_whole():
    """With Z3's own `qfnra-nlsat` this question crashes once freed memory is overwritten."""
    script = f"""if True:
        from workbench.kernel.smt import Workspace
        place = Workspace()
        for effort in range(3000, 25000, 100):
            solver = place.solver("real", effort)
            solver.from_file({str(Path(__file__).with_name("hard_to_factor.smt2"))!r})
            solver.check()
    """
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | {"MALLOC_PERTURB_": "165"})
    assert done.returncode == 0
