"""Exam questions on game-tree search: generated, solved, printed and graded."""

__version__ = "1.0.0"
