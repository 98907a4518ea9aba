"""Choosing a decision list that imitates the teacher."""
