# Big integers, for what fixed-width arithmetic leaves in doubt.
import math
from decimal import Context, Decimal
from fractions import Fraction

cdef object ROOT_UNIT = int("1" + "0" * 30)  # A value that is a square root has 30 decimals.
cdef object LARGEST_SHOWN_WHOLE = int("1" + "0" * 40)
cdef object SHOWN = Context(prec=6)


cdef object entries_of(witness):
    return witness if type(witness) is ndarray else witness.table


cdef bint holds_integers(witness):
    return type(witness) is bytes or entries_of(witness).dtype.kind != "f"


cdef tuple integer_rows(witness, indices):
    """These rows times a common denominator, by their indices, and that denominator."""
    exact_row, table = getattr(witness, "exact_row", None), entries_of(witness)
    ratios = {
        index: (
            [entry.as_integer_ratio() for entry in table[index].tolist()]
            if exact_row is None
            else exact_row(index)
        )
        for index in set(indices)
    }
    common = math.lcm(*{bottom for row in ratios.values() for _, bottom in row})
    scaled = {
        index: [top * (common // bottom) for top, bottom in row] for index, row in ratios.items()
    }
    return scaled, common


cdef list rows_in(list groups):
    return [index for group in groups for index in group]


cdef object squared_length(list row):
    return sum([entry * entry for entry in row])


cdef object squared_distance(list one, list other):
    return squared_length([mine - theirs for mine, theirs in zip(one, other)])


cdef object root_below(top, bottom):
    """The square root of a fraction, rounded down."""
    return Fraction(math.isqrt(top * ROOT_UNIT * ROOT_UNIT // bottom), ROOT_UNIT)


cdef object root_above(top, bottom):
    """The square root of a fraction's magnitude, with the fraction's sign, rounded up."""
    if top <= 0:
        return -root_below(-top, bottom)
    return Fraction(math.isqrt((top * ROOT_UNIT * ROOT_UNIT - 1) // bottom) + 1, ROOT_UNIT)


cdef str shown(top, bottom):
    """A number for a message: in full if it is whole, and else to a few digits."""
    if top % bottom == 0 and abs(top // bottom) < LARGEST_SHOWN_WHOLE:
        return str(top // bottom)
    return format(SHOWN.divide(Decimal(top), Decimal(bottom)).normalize(SHOWN), "g")


cdef str shown_root_gap(length, squared, bottom):
    """(length - sqrt(squared)) / bottom, without cancellation."""
    roots = (length << 64) + math.isqrt(squared << 128)
    return shown((length * length - squared) << 64, roots * bottom)
