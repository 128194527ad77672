import threading

from catsgame.search.deepening import new_stop_flag, stop_after, stop_after_share


def started_timer(before):
    (timer,) = (t for t in set(threading.enumerate()) - before if isinstance(t, threading.Timer))
    return timer


def test_a_new_flag_is_lowered_and_not_shared():
    raised = new_stop_flag()
    raised[0] = True
    assert not new_stop_flag()[0]


def test_the_flag_rises_when_the_time_is_up():
    before = set(threading.enumerate())
    with stop_after(0.001) as stop:
        for thread in set(threading.enumerate()) - before:
            thread.join(30)
        assert stop[0]


def test_finishing_early_ends_the_timer_and_leaves_the_flag_lowered():
    before = set(threading.enumerate())
    with stop_after(3600) as stop:
        timer = started_timer(before)
        assert 3000 < timer.interval < 3600
    timer.join(30)
    assert not timer.is_alive()
    assert not stop[0]


def test_the_flag_starts_raised_once_the_deadline_has_passed():
    with stop_after_share(deadline=0, share=0.5) as stop:
        assert stop[0]
