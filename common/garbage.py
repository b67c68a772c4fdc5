"""Giving back the memory that long texts took, which neither Python nor glibc does by itself.

Requests, replies and templates refer to each other, so only the cyclic collector frees them. It
counts objects, not bytes, and would let a gigabyte of long texts lie.
"""

import ctypes
import gc
import mmap
import platform

from django.http import HttpRequest, HttpResponse

from common.limits import stated_length
from common.proxies import View

COLLECT_AFTER_BYTES = 16 << 20
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8  # from malloc.h


def settle() -> None:
    """Call this at the end of start-up, before there are threads."""
    gc.freeze()  # so that a collection skips all that start-up made
    if GLIBC:
        # Or each thread would have a heap of its own, which stays as large as it ever was.
        GLIBC.mallopt(M_ARENA_MAX, 1)


class Collector:
    """Counts the memory that the process has newly touched, and what it is told has `passed`."""

    def __init__(self) -> None:
        self.passed, self._touched = 0, _touched()

    def is_due(self) -> bool:
        return self.passed + _touched() - self._touched > COLLECT_AFTER_BYTES

    def collect(self) -> None:
        self.passed, self._touched = 0, _touched()
        gc.collect()
        if GLIBC:
            GLIBC.malloc_trim(0)


def _touched() -> int:
    """At least: a huge page counts as a small one."""
    if not GLIBC:
        return 0
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt * mmap.PAGESIZE


def garbage_middleware(get_response: View) -> View:
    collector = Collector()

    def middleware(request: HttpRequest) -> HttpResponse:
        if collector.is_due():
            collector.collect()
        response = get_response(request)
        sent = 0 if response.streaming else len(response.content)
        collector.passed += stated_length(request) + sent
        return response

    return middleware
