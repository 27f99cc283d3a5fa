import threading

from desktop_search.common.cancel import checkpoint
from desktop_search.common.errors import UserError
from desktop_search.ui.engine.background import JobThread


def refuse():
    raise UserError("It cannot be done.")


def test_only_the_newest_job_of_a_channel_is_answered(qtbot):
    worker, gate, answers = JobThread(), threading.Event(), []
    worker.run("search", gate.wait, answers.append)
    for number in range(3):
        worker.run("search", lambda number=number: number, answers.append)
    worker.run("other", refuse, answers.append, answers.append)
    gate.set()
    qtbot.waitUntil(lambda: worker.idle)
    worker.close()
    assert answers == [2, "It cannot be done."]


def test_a_bug_in_a_job_is_logged_and_not_passed_off_as_advice(qtbot, background_errors):
    worker, answers = JobThread(), []
    worker.run("other", lambda: int("x"), answers.append, answers.append)
    qtbot.waitUntil(lambda: worker.idle)
    worker.close()
    assert answers[0].startswith("Something went wrong (ValueError: invalid literal")
    assert background_errors.pop().exc_info[0] is ValueError


def test_a_job_that_is_replaced_stops_at_its_next_checkpoint(qtbot):
    worker, started, answers = JobThread(), threading.Event(), []

    def endless():
        started.set()
        while True:
            checkpoint()

    worker.run("search", endless, answers.append, answers.append)
    started.wait()
    worker.run("search", lambda: "new", answers.append)
    qtbot.waitUntil(lambda: worker.idle)
    worker.close()
    assert answers == ["new"]
