"""Simulated screenshots of the bot's screens, at a phone's width.

Needs the extra ``dev`` and a ``chromium`` on the PATH.
"""
