import ctypes
import pickle

from outcomes import show


class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_byte), ("y", ctypes.c_double)]


class Shape(Point):
    _fields_ = [("name", ctypes.c_char * 5), ("corners", Point * 2), ("low", ctypes.c_int, 3), ("high", ctypes.c_uint, 5)]


class Word(ctypes.Union):
    _anonymous_ = ["point"]
    _fields_ = [("whole", ctypes.c_uint32), ("parts", ctypes.c_uint8 * 4), ("point", Point)]


class Header(ctypes.BigEndianStructure):
    _fields_ = [("kind", ctypes.c_uint16), ("sizes", ctypes.c_int32 * 2)]


class Node(ctypes.Structure):
    pass


Node._fields_ = [("label", ctypes.c_char_p), ("next", ctypes.POINTER(Node))]

shape = Shape(1, 2.5, b"kite", ((3, 4), (5, 6)), low=-2, high=33)
shape.corners[1].y += 1
numbers = (ctypes.c_short * 4)(1, 2, 3)
ctypes.pointer(numbers)[0][3] = 70000
ctypes.memmove(numbers, ctypes.byref(numbers, 2), 2)
memory = bytearray(8)
ctypes.c_int.from_buffer(memory, 4).value = -2
chain = Node(b"first", ctypes.pointer(Node(b"second")))

show(
    """
sizeof(Point), sizeof(Shape), alignment(Shape), Shape.name, Shape.high
bytes(shape), shape.name, shape.low, shape.high, shape.corners[-1].y
Word(0x01020304).parts[:], Word(0x01020304).x
bytes(Header(1, (2, 3)))
numbers[:], numbers[::-2], cast(numbers, POINTER(c_ubyte))[0:3], string_at(numbers, 4)
memory
chain.label, chain.next.contents.label, bool(chain.next[0].next)
c_ubyte(-1), c_float(0.1), c_float(1e99), c_char(65), c_wchar("é"), c_bool(2), c_void_p(), py_object([1])
create_string_buffer(b"ab", 4).raw, create_unicode_buffer("ab").value, c_wchar_p("é").value
pickle.loads(pickle.dumps(Point(1, 2))).y
pickle.dumps(chain)
chain.next[0].next[0]
resize(numbers, 12), sizeof(numbers), bytes(numbers)[:8]
resize(shape.corners, 99)
numbers[4]
create_string_buffer(b"abc", 2)
c_int(1.5)
c_int.from_buffer(b"abcd")
c_int.from_buffer(memory, 5)
Point(1, 2, 3)
Point(1, x=2)
setattr(Point, "_fields_", [])
setattr(shape, "corners", 1)
""",
    **vars(ctypes) | globals(),
)
