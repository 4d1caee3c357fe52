"""The Lab sheet and its charts."""
