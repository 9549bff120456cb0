"""What every other layer needs: errors, budgets, terms, words, predicates and solvers."""
