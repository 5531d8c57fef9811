import pickle
from array import _array_reconstructor, array

from outcomes import outcome, show

BOUNDS = None, 0, 2, -3, 99
for s in [slice(start, stop, step) for start in BOUNDS for stop in BOUNDS for step in (1, 2, -1, -3, 2**63 - 1)]:
    items = list(range(9))
    a = array("h", items)
    assert a[s].tolist() == items[s]
    a[s], items[s] = a[s][::-1], items[s][::-1]
    assert a.tolist() == items
    del a[s], items[s]
    assert a.tolist() == items

for code in "bBhHiIlLqQfd":
    a = array(code, [1, 2, 3])
    a += a
    a.insert(-1, 9)
    a.remove(2)
    a.reverse()
    print(a * 2, a.pop(1), a.count(1), a.index(3, 1), a.tobytes(), a < array("d", [3, 2.5]))
    assert all(pickle.loads(pickle.dumps(a, protocol)) == a for protocol in (2, 5))
for code, beyond in zip("bBhHiIlLqQ", [300] * 2 + [70000] * 2 + [2**33] * 2 + [2**70] * 4, strict=True):
    print(outcome(array, code, [beyond]), outcome(array, code, [-beyond]))
assert array("w", "a\U0001f600").tounicode() == "a\U0001f600"

show(
    r"""
array()
array('x')
array('xx')
array(1)
array('u')
array('b',x=1)
array('b','a')
array('b',array('w'))
array('i',b'1')
array('w',[1])
array('w',['ab'])
array('b',[1.])
array('f',[''])
array('f',[1e99])
array('b')[0]
array('b')['']
array('b').__setitem__(0,1)
array('b').__setitem__('',1)
array('b').__setitem__(slice(1),[])
array('b').__setitem__(slice(1),array('i'))
array('b',[1,2]).__setitem__(slice(0,2,2),array('b',[1,2]))
array('b')+[]
array('b')+array('i')
array('b').__iadd__([])
array('b').extend(array('i'))
array('b').pop()
array('b',[1]).pop(3)
array('b').index(1)
array('b').remove(1)
array('b').fromlist(())
array('b').frombytes('')
array('b').frombytes(array('i'))
array('b').fromunicode('')
array('b').tounicode()
array('w',b'\xff'*4).tounicode()
array('w',b'\xff'*4)[0]
array('b').fromfile(returning(read=b''),1)
array('b').fromfile(returning(read=''),1)
array('b').fromfile(0,-1)
[array(c).__reduce_ex__(3)[1][2] for c in 'bBhHiIlLqQfdw']
array('b').__reduce_ex__(2)
array('b').__reduce_ex__('')
ar(1,'b',0,b'')
ar(int,'b',0,b'')
ar(array,'x',0,b'')
ar(array,'b',99,b'')
ar(array,'b',0,'')
ar(array,'d',16,b'1')
ar(array,'b',4,b'1111')
type(iter(array('b')))
iter(array('b')).__reduce__()
hash(array('b'))
array('b')*''
""",
    array=array,
    ar=_array_reconstructor,
)
