"""The daily puzzle and practice. Every answer is in the bank, so nothing here searches."""
