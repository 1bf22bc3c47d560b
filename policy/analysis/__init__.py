"""Proofs about books, with z3. The evaluator never needs this package, and confirms all that it finds."""
