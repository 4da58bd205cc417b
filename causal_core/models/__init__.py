"""Discrete causal models: exact probabilities, counterexamples, simulation and counterfactuals."""
