"""Seasons: fresh tables that end by themselves, with titles and a champion."""
