"""Question kinds, and the machinery that turns any kind into fair, checked, worded questions.

A *kind* poses a *problem* on a *scene* (a tree and its conventions) and answers it twice.
A *series* draws one version of a spec entry for each paper. The result is a frozen *question*.
"""
