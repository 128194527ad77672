"""Plays many games against the real process while everything around it goes wrong.

    python -m tests.soak --kills 200

``run`` starts and kills the bot, life after life. ``players`` play through ``presses``, and hold
``tournaments``, while ``mishaps`` strike from outside the process and ``launcher`` from inside.
``journal`` has SQLite keep every committed version of every game, and the checks compare with that:
``boards`` as each board is shown, ``presses`` as each press is answered, ``aftermath`` in a last
quiet life, and ``audit`` once the bot has stopped. ``clocks`` is a run of its own, about rate
limits.

A fault is counted when the bot meets it, and one that it never meets fails the run.

Limits
    The seed fixes the choices but not the timing, so two runs differ. The shortest clock, arenas
    and the sweep run several times faster than usual. Most lives skip compiling the large engines,
    so their turns wait for a life that does not. Discord's three seconds are stretched, so that a
    slow machine is not taken for a lost answer; slower acknowledgements are counted. It needs
    Linux, and covers SQLite only.
"""
