"""Answers matched to students, marked, amended and analysed.

A *script* is one student's answers as a file gave them. A *doubt* is anything about a script
that the teacher should see; an open one holds that student's total until it has a *decision*.
"""
