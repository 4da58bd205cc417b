"""Views: pure functions from a `Context` to HTML."""
