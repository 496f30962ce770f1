"""Carries exceptions out of callbacks, which ctypes would print and drop."""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Self


class Guard:
    """Surrounds a library call that has callbacks, and raises their first exception after it.

    A signal that arrives during the call is handled on entry to the next callback, before any
    `try` there has begun. So Python's handlers are wrapped meanwhile, and their exceptions, such
    as KeyboardInterrupt, are kept like a callback's own.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._catching = False
        self._handlers: dict[int, Callable[[int, FrameType | None], Any]] = {}

    def callback(self, function: Callable[..., object]) -> Callable[..., int]:
        """`function` as a C callback that fails once anything has."""

        def run(_user: object, *arguments: object) -> int:
            if self.error is None:
                self._attempt(function, arguments, interruptible=True)
            return self.error is not None

        return run

    def collective(self, function: Callable[..., object]) -> Callable[..., int]:
        """`function` as a C callback that still runs after a failure: other ranks wait in it."""
        return lambda _user, *arguments: self._attempt(function, arguments, interruptible=False)

    def _attempt(
        self, function: Callable[..., object], arguments: tuple[object, ...], interruptible: bool
    ) -> int:
        try:
            try:
                self._catching = interruptible
                function(*arguments)
            finally:
                self._catching = False
        except BaseException as error:
            self._keep(error)
            return 1
        return 0

    def _keep(self, error: BaseException) -> None:
        if self.error is None:
            self.error = error

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        try:
            self._handlers[number](number, frame)
        except BaseException as error:
            if self._catching:
                raise
            self._keep(error)

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in signal.valid_signals():
                if callable(handler := signal.getsignal(number)):
                    self._handlers[number] = handler
                    signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            if signal.getsignal(number) == self._on_signal:
                signal.signal(number, handler)
        if self.error is not None:
            # The library's "cancelled" adds nothing to the cause.
            self.error.__suppress_context__ = True
            raise self.error
