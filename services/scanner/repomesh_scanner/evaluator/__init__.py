"""What an expression may be worth, worked out backwards from it and on demand.

`syntax` maps each language onto the small model in `expressions`. `core.Evaluator` turns an
expression into `values`, and leaves a named hole for whatever the repository does not say.
"""
