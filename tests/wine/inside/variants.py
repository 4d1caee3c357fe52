"""COM values built as VBA builds them. pywin32 cannot: it sends every error value as a missing argument."""

import ctypes
from ctypes import byref, c_double, c_long, c_short, c_uint, c_ushort, c_void_p, c_wchar_p

OLE = ctypes.WinDLL("oleaut32")
OLE.SysAllocString.restype = OLE.SafeArrayCreate.restype = c_void_p

EMPTY, LONG, DOUBLE, TEXT, ERROR, BOOLEAN, VARIANT, ARRAY = 0, 3, 5, 8, 10, 11, 12, 0x2000
FIRST_CELL_ERROR = 0x800A0000
PARAMETER_NOT_FOUND = 0x80020004
GET_IDS_OF_NAMES, INVOKE = 5, 6  # places in IDispatch's table of methods


class Content(ctypes.Union):
    _fields_ = (
        ("pointer", c_void_p), ("text", c_wchar_p), ("double", c_double), ("long", c_long),
        ("boolean", c_short), ("widest", c_void_p * 2),
    )  # fmt: skip


class Variant(ctypes.Structure):
    _fields_ = (("kind", c_ushort), ("content", Content))


class Parameters(ctypes.Structure):
    _fields_ = (("values", c_void_p), ("names", c_void_p), ("count", c_uint), ("named", c_uint))


def variant(value):
    """None is Empty, {"error": n} is CVErr(n), {} was left out, and rows are what Range.Value gives."""
    if value is None:
        return Variant(EMPTY)
    if isinstance(value, str):
        return Variant(TEXT, Content(pointer=OLE.SysAllocString(value)))
    if isinstance(value, dict):
        return Variant(
            ERROR, Content(long=FIRST_CELL_ERROR + value["error"] if value else PARAMETER_NOT_FOUND)
        )
    if isinstance(value, list):
        cells = {
            (down, across): cell for down, row in enumerate(value, 1) for across, cell in enumerate(row, 1)
        }
        return _array(cells, len(value), 1, len(value[0]), 1)
    return Variant(DOUBLE, Content(double=value))


def vba_array(values):
    return _array({(index,): value for index, value in enumerate(values)}, len(values), 0)


def _array(items, *sizes_and_starts):
    array = OLE.SafeArrayCreate(VARIANT, len(sizes_and_starts) // 2, _longs(*sizes_and_starts))
    for place, value in items.items():
        assert OLE.SafeArrayPutElement(c_void_p(array), _longs(*place), byref(variant(value))) == 0
    return Variant(ARRAY | VARIANT, Content(pointer=array))


def plain(value):
    """An array must be one row, or have rows and columns, as cells need."""
    if value.kind != ARRAY | VARIANT:
        content = value.content
        if value.kind == BOOLEAN:
            return bool(content.boolean)
        return getattr(content, {LONG: "long", DOUBLE: "double", TEXT: "text"}[value.kind])
    array = c_void_p(value.content.pointer)
    if OLE.SafeArrayGetDim(array) == 1:
        return [_element(array, across) for across in _indexes(array, 1)]
    assert OLE.SafeArrayGetDim(array) == 2
    return [[_element(array, down, across) for across in _indexes(array, 2)] for down in _indexes(array, 1)]


def _indexes(array, dimension):
    first, last = c_long(), c_long()
    OLE.SafeArrayGetLBound(array, dimension, byref(first))
    OLE.SafeArrayGetUBound(array, dimension, byref(last))
    return range(first.value, last.value + 1)


def _element(array, *place):
    element = Variant()
    assert OLE.SafeArrayGetElement(array, _longs(*place), byref(element)) == 0
    return plain(element)


def _longs(*numbers):
    return (c_long * len(numbers))(*numbers)


def call(dispatch, name, *arguments):
    """A late-bound call on an IDispatch pointer."""
    no_interface, member, result = (ctypes.c_byte * 16)(), c_long(), Variant()
    _method(dispatch, GET_IDS_OF_NAMES, no_interface, (c_wchar_p * 1)(name), 1, 0, byref(member))
    values = (Variant * len(arguments))(*reversed(arguments))
    parameters = Parameters(ctypes.addressof(values), None, len(arguments), 0)
    _method(dispatch, INVOKE, member.value, no_interface, 0, 1, byref(parameters), byref(result), None, None)
    return plain(result)


def _method(dispatch, place, *arguments):
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * len(arguments))(place, "")(
        c_void_p(dispatch), *arguments
    )
