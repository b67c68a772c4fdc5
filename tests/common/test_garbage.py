import gc
import weakref

from common import garbage
from tests.factories import add_goldens


def test_long_replies_are_freed_without_waiting_for_the_collector(api, dataset, monkeypatch):
    monkeypatch.setattr(garbage, "COLLECT_AFTER_BYTES", 10_000)
    add_goldens(dataset, "long " * 3000)
    gc.disable()
    try:
        reply = weakref.ref(api.get(f"/datasets/{dataset.pk}/goldens"))
        api.get("/datasets")
        assert reply() is None
    finally:
        gc.enable()


def test_so_is_what_a_short_reply_took_to_make(api, monkeypatch):
    touched = [0]
    monkeypatch.setattr(garbage, "_touched", lambda: touched[0])
    gc.disable()
    try:
        reply = weakref.ref(api.get("/datasets"))
        api.get("/datasets")
        assert reply() is not None
        touched[0] = garbage.COLLECT_AFTER_BYTES + 1
        api.get("/datasets")
        assert reply() is None
    finally:
        gc.enable()
