"""Choosing unordered rules that imitate the teacher."""
