import doctest

import causal_core
from causal_core.formula.printing import to_latex, to_text
from causal_core.formula.tree import ONE, Ratio, Term, product, summed

INNER = summed(["X"], product([Term(("Y",), given=("X", "M")), Term(("X",))]))
MEDIATOR = Term(("M",), given=("X",))


def test_a_shadowing_variable_is_primed():
    assert to_text(summed(["M"], product([MEDIATOR, INNER]))) == "Σ_{M} P(M | X) Σ_{X′} P(Y | X′, M) P(X′)"
    assert to_text(INNER) == "Σ_{X} P(Y | X, M) P(X)"
    assert to_text(INNER, outer=["X"]) == "Σ_{X′} P(Y | X′, M) P(X′)"


def test_a_sum_never_swallows_a_later_factor():
    assert to_text(product([INNER, MEDIATOR])) == "[Σ_{X′} P(Y | X′, M) P(X′)] P(M | X)"


def test_a_term_says_where_it_is_from():
    term = Term(("Y",), ("X",), ("Z",), ("S",), "north", data=1)
    assert to_text(term) == "P[north](Y | do(X), Z, S = 1)"
    assert to_text(term, ("Survey", "Trial")) == "P[Trial](Y | do(X), Z, S = 1)"
    assert to_latex(term, ("Survey", "Trial")) == r"P_{\text{Trial}}^{\text{north}}(Y \mid \mathrm{do}(X), Z, S = 1)"


def test_names_stay_text_in_latex():
    latex = to_latex(Ratio(ONE, Term((r"\input{a}_$5%",))))
    assert latex == r"\frac{1}{P(\text{\textbackslash{}input\{a\}\_\$5\%})}"


def test_the_librarys_first_example_runs():
    results = doctest.testmod(causal_core)
    assert (results.failed, results.attempted) == (0, 3)


def test_a_primed_variable_is_not_mistaken_for_one_that_is_named_so():
    assert to_text(product([Term(("X'",), given=("X",)), INNER])) == "P(X' | X) Σ_{X′′} P(Y | X′′, M) P(X′′)"
