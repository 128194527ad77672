import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from PIL import Image, ImagePalette

from catsgame.drawing import palette


def test_two_threads_never_both_load_the_shared_palette(monkeypatch):
    """The second load would free a table that the first thread is writing to."""
    palette._palette.cache_clear()
    shared, getdata = palette._palette().palette, ImagePalette.ImagePalette.getdata
    loads, both = [], threading.Barrier(2, timeout=0.2)

    def meet(self):
        if self is shared:
            loads.append(self)
            with suppress(threading.BrokenBarrierError):
                both.wait()
        return getdata(self)

    monkeypatch.setattr(ImagePalette.ImagePalette, "getdata", meet)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(palette.indexed, [Image.new("RGB", (1, 1)) for _ in range(2)]))
    assert len(loads) == 1
