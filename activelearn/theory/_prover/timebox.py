"""Give up on a computation after some seconds of its own thread's processor time.

Processor time does not grow with the load on the machine. Nothing is slowed until that many
seconds have passed on the wall; only then does `sys.monitoring` start to watch the clock.
"""

import sys
import threading
from collections.abc import Callable
from functools import partial
from time import thread_time
from typing import Any

_TOOL = 4  # a slot of `sys.monitoring` that is not reserved for debuggers and profilers
_EVENTS = (sys.monitoring.events.PY_START, sys.monitoring.events.JUMP)
_deadlines: dict[int, float] = {}
_lock = threading.Lock()


class _OutOfTime(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def within[T](seconds: float, work: Callable[[], T]) -> T | None:
    """What `work()` returns, or None if it takes too long. Calls must not be nested."""
    thread, timer = threading.get_ident(), threading.Timer(seconds, _watch, [True])
    try:
        timer.start()
        _deadlines[thread] = thread_time() + seconds
        return work()
    except _OutOfTime:
        return None
    finally:
        _deadlines.pop(thread, None)
        timer.cancel()
        _watch(False)


def attempt[T](seconds: float, work: Callable[[], T]) -> T | None:
    """As `within`, and None also if `work` fails: SymPy gives up with errors of every type."""
    try:
        return within(seconds, work)
    except Exception:
        return None


def _watch(on: bool) -> None:
    with _lock:
        watching = sys.monitoring.get_tool(_TOOL) == __name__
        if on and _deadlines and not watching:
            sys.monitoring.use_tool_id(_TOOL, __name__)
            for event in _EVENTS:
                sys.monitoring.register_callback(_TOOL, event, _interrupt)
            sys.unraisablehook = partial(_report, sys.unraisablehook)
            sys.monitoring.set_events(_TOOL, sum(_EVENTS))
        elif watching and not _deadlines:
            sys.monitoring.free_tool_id(_TOOL)
            if isinstance(hook := sys.unraisablehook, partial) and hook.func is _report:
                (sys.unraisablehook,) = hook.args


def _report(hook: Callable[[Any], object], lost: Any) -> None:
    """An interruption that lands in a finaliser is lost. Another follows, so nothing is amiss."""
    if lost.exc_type is not _OutOfTime:
        hook(lost)


def _interrupt(*_: object) -> None:
    thread = threading.get_ident()
    if thread in _deadlines and thread_time() > _deadlines[thread]:
        _deadlines[thread] = thread_time() + 0.1  # lets the work's `finally` clauses run
        raise _OutOfTime
