"""Arena, Swiss and knockout tournaments, which run themselves.

``terms``, ``pairing``, ``tournament`` and ``formats`` are pure values and functions. ``service``
stores a step with all that it causes, and ``listeners`` turns news from elsewhere into steps. The
rest is owed as jobs: ``director`` starts, pairs and finishes, and ``herald`` keeps the messages.
"""
