"""Group failures by cause: `failures.py` lists a result's failures, and `grouping.py` finds their issues."""
