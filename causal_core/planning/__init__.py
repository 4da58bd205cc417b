"""Study design: what to measure or randomise next, what can be left out, and what an answer hangs on."""
