"""A standard theorem that comes with a job stands only for the very statement that it proves."""

import pickle
from contextvars import Context
from dataclasses import replace

from workbench.checking.claim import check_claim
from workbench.checking.recalling import recalled, recalling
from workbench.language.elaboration.standalone import read_claim

TRUE, OTHER = read_claim("x + 1 > x", "", ""), read_claim("x - 1 > x", "", "")


def handed(outcome, claim):
    return Context().run(recalling, {claim.name: pickle.dumps(outcome)}, recalled, claim)


def test_it_stands_for_its_own_statement_and_no_other():
    outcome = check_claim(TRUE, {})
    assert handed(outcome, TRUE).proved.statement == TRUE.statement
    assert handed(outcome, OTHER) is None
    assert handed(replace(outcome, proved=None), TRUE) is None
    assert recalled(TRUE) is None
