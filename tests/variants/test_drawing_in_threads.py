import subprocess
import sys

# In a process of its own, since the fault is a segmentation fault.
MANY_AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from PIL import Image
from catsgame.drawing import palette
picture = Image.radial_gradient("L").resize((96, 96)).convert("RGB")
expected = palette.indexed(picture).tobytes()
with ThreadPoolExecutor(8) as pool:
    for _ in range(60):
        palette._palette.cache_clear()
        palette._palette()
        assert {p.tobytes() for p in pool.map(palette.indexed, [picture] * 8)} == {expected}
"""


def test_threads_can_share_the_palette():
    subprocess.run([sys.executable, "-c", MANY_AT_ONCE], check=True)
