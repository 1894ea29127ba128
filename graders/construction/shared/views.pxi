# Turns arrays into tables, through typed memoryviews and without a copy. The caller keeps the arrays.
import numpy as np

ctypedef fused element_t:
    uint8_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double

ELEMENTS = {
    np.dtype(np.bool_): <int>Element.kUint8,
    np.dtype(np.uint8): <int>Element.kUint8,
    np.dtype(np.int8): <int>Element.kInt8,
    np.dtype(np.int16): <int>Element.kInt16,
    np.dtype(np.int32): <int>Element.kInt32,
    np.dtype(np.int64): <int>Element.kInt64,
    np.dtype(np.float32): <int>Element.kFloat32,
    np.dtype(np.float64): <int>Element.kFloat64,
}
cdef object ndarray = np.ndarray


cdef int add_tables(const element_t[:, :, :] stack, Table& table, vector[Table]& tables) except -1:
    table.rows = stack.shape[1]
    table.columns = stack.shape[2]
    table.row_stride = stack.strides[1]
    table.column_stride = stack.strides[2]
    cdef Py_ssize_t index
    for index in range(stack.shape[0]):
        table.data = <const char*>&stack[index, 0, 0]
        tables.push_back(table)
    return 0


cdef int add_stack(stack, Table& table, vector[Table]& tables) except -1:
    table.element = <Element><int>ELEMENTS[stack.dtype]
    if table.element == Element.kUint8:
        return add_tables[uint8_t](stack, table, tables)
    if table.element == Element.kInt8:
        return add_tables[int8_t](stack, table, tables)
    if table.element == Element.kInt16:
        return add_tables[int16_t](stack, table, tables)
    if table.element == Element.kInt32:
        return add_tables[int32_t](stack, table, tables)
    if table.element == Element.kInt64:
        return add_tables[int64_t](stack, table, tables)
    if table.element == Element.kFloat32:
        return add_tables[float](stack, table, tables)
    return add_tables[double](stack, table, tables)


cdef int add_witness(witness, vector[Table]& tables) except -1:
    """Takes a line of graph6 or sparse6, an array of two dimensions, or a `Witness`."""
    cdef Table table
    if type(witness) is bytes:
        table.element = Element.kGraphLine
        table.data = <bytes>witness
        table.rows = 1
        table.columns = len(<bytes>witness)
        tables.push_back(table)
        return 0
    if type(witness) is not ndarray:
        table.order = witness.order
        table.rounded = witness.exact_row is not None
        table.exact_bits = witness.bits
        table.scale = witness.rounded_radius
        if witness.wide is not None:
            table.wide = <bytes>witness.wide
        witness = witness.table
    return add_stack(witness[None], table, tables)
