"""logic2tf beside Spot, MONA, LTLf2DFA and Reelay. Run `python -m benchmarks --help`."""
