"""The last stage: doubts about many scripts at once, each of which one decision settles.

`other_papers` (with `luck`), `maxima` and `file_versions` each find one sort.
`holding` applies them.
"""
