"""Messages, built from plain values. Nothing here talks to Discord or the database."""
