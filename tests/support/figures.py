"""The figures of the two papers, restated as documents."""

from tests.support.studies import sketch

SELECTED = {"selected": ["S"]}
CONDITIONAL = {"outcomes": ["Y"], "given": ["X"]}
_COVARIATES = "Z1->Z3 Z2->Z3 Z2->W2->Y Z3->X Z3->Y X->W3->Y"
_TWO_POPULATIONS = {
    "populations": {"source": ["Z"]},
    "data": [{"measured": ["Y", "Z"], "do": ["X"], "population": "source"}, {"measured": ["X", "Y", "Z"]}],
}


def _selected_cohort(*external, **fields):
    data = [{"measured": ["X", "Y", "W2", "Z3"], **SELECTED}, *({"measured": measured} for measured in external)]
    return sketch(f"Z1->W1->T1->X {_COVARIATES}", selection={"S": ["W1", "W2"]}, data=data, **fields)


FIGURES = {
    "2A": sketch(f"Z1->W1->X {_COVARIATES}"),
    "2A front door": sketch(f"Z1->W1->X {_COVARIATES}", latent=["Z1", "Z2", "Z3", "W1", "W2"]),
    "3A": sketch("Z->X->Y Z<->X Z<->Y", data=[{"measured": ["X", "Y"], "do": ["Z"]}]),
    "3B": sketch(
        "Z1->X->Y Z2->X Z2->Y Z1<->X Z1<->Y",
        data=[{"measured": ["X", "Y", "Z1", "Z2"]}, {"measured": ["X", "Y", "Z2"], "do": ["Z1"]}],
    ),
    "3C": sketch("Z->X->Y X<->Y Z<->Y", data=[{"measured": ["X", "Y", "Z"]}, {"measured": ["X", "Y"], "do": ["Z"]}]),
    "3D": sketch("Z->Y X->Y X<->Z Z<->Y", data=[{"measured": ["X", "Y", "Z"]}, {"measured": ["X", "Y"], "do": ["Z"]}]),
    "4A": sketch("X->Y", selection={"S": ["X", "Y"]}),
    "4B": sketch("X->Y", selection={"S": ["X"]}),
    "4C": sketch("W1->X->Y W1->W2->X Z->W2 Z->Y", selection={"S": ["W1"]}),
    "4D": _selected_cohort(["W2", "Z3"]),
    "4D without census": _selected_cohort(),
    "4E": sketch("W1->W2->X->Y W1<->X W1<->Y W2<->W3", selection={"S": ["W3"]}),
    "4F": sketch(
        "X->Z->Y X->Y X<->Y",
        selection={"S": ["Z"]},
        data=[{"measured": ["Y", "Z"], "do": ["X"], **SELECTED}, {"measured": ["X", "Y", "Z"]}],
    ),
    "5A": sketch("Z->X->Y Z->Y X<->Y X<->Z", **_TWO_POPULATIONS),
    "5B": sketch("Age->X->Y Age->Y Age->Z X<->Y", latent=["Age"], **_TWO_POPULATIONS),
    "5C": sketch("X->Z->Y X->Y X<->Y", **_TWO_POPULATIONS),
    "5D": sketch("X->Z->Y X->Y X<->Y Z<->Y", **_TWO_POPULATIONS),
    "treatment-dependent": sketch("X->Y", selection={"S": ["X"]}, query=CONDITIONAL),
    "outcome-dependent": sketch("X->Y", selection={"S": ["Y"]}, query=CONDITIONAL),
    "external data": _selected_cohort(["X", "W2", "Z3"], query=CONDITIONAL),
    "adjustment pair": sketch(
        "X2->Z3->Z2 X2->Y Z1->X1->Y Z2<->Y Z1<->S Z1<->Y",
        selection={"S": ["Z2"]},
        data=[{"measured": ["X1", "X2", "Y", "Z1", "Z2", "Z3"], **SELECTED}, {"measured": ["Z2"]}],
        query={"outcomes": ["Y"], "do": ["X1", "X2"]},
    ),
}
