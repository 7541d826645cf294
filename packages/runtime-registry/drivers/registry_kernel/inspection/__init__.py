"""Looks at what cells did and left, without running any code of theirs."""
