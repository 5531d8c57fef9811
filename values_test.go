package gorgon_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gorgon-py/gorgon"
)

type point struct{ X, Y int }

func (p point) Norm() int      { return p.X*p.X + p.Y*p.Y }
func (p *point) MoveBy(dx int) { p.X += dx }
func (p point) String() string { return fmt.Sprintf("<%d %d>", p.X, p.Y) }

type audit struct{ CreatedBy string }

type order struct {
	audit
	UserIDs  []uint8 `py:"users"`
	HTTPPath string
	Note     string `json:"remark,omitempty"`
	Secret   string `py:"-"`
	Corner   point
	Path     []point
	Ends     [2]point
	Next     *order
}

func TestGoValuesInPython(t *testing.T) {
	rt := start(t, gorgon.Config{})
	type celsius float32
	for want, value := range map[string]any{
		"None":                     (*point)(nil),
		"18446744073709551615":     uint64(math.MaxUint64),
		"-9223372036854775808":     int64(math.MinInt64),
		"1180591620717411303424":   new(big.Int).Lsh(big.NewInt(1), 70),
		"1.5":                      celsius(1.5),
		"(1+2j)":                   1 + 2i,
		`'é\udcff'`:                "é\xff",
		"b'ab'":                    [2]byte{'a', 'b'},
		"[]":                       []int(nil),
		"[1, 'a', None, [True]]":   []any{1, "a", nil, [1]bool{true}},
		"{'a': 1, 'b': 2, 'c': 3}": map[string]int{"c": 3, "a": 1, "b": 2},
		"{(1, 2): 3}":              map[[2]int]int{{1, 2}: 3},
		"{7}":                      map[int]struct{}{7: {}},
		"5":                        new(5),
		"point(x=1, y=2)":          point{1, 2},
		"GoError('bad')":           errors.New("bad"),
		"datetime.timedelta(days=-1, seconds=86310)":                              -90 * time.Second,
		"datetime.datetime(2020, 1, 2, 3, 4, 5, 6, tzinfo=datetime.timezone.utc)": time.Date(2020, 1, 2, 3, 4, 5, 6000, time.UTC),
	} {
		got, err := gorgon.Call[string](t.Context(), rt, "repr", value)
		check(t, err)
		wantEqual(t, got, want)
	}
}

func TestPythonValuesInGo(t *testing.T) {
	rt := start(t, gorgon.Config{})
	exec(t, rt, "import collections, dataclasses, datetime as d\nP = dataclasses.make_dataclass('P', 'xy')")
	wantValue[any](t, rt, "[None, True, 1, 1.5, 1j, 'a', b'b', (2,), {3}, {'k': 4}, {5: 6}, 1 << 64, d.timedelta(0, 1)]", []any{
		nil, true, 1, 1.5, 1i, "a", []byte("b"), []any{2}, []any{3}, map[string]any{"k": 4}, map[any]any{5: 6},
		new(big.Int).Lsh(big.NewInt(1), 64), time.Second,
	})
	wantValue(t, rt, "(n * n for n in range(3))", []int8{0, 1, 4})
	wantValue(t, rt, "memoryview(b'abc')[1:]", [2]byte{'b', 'c'})
	wantValue(t, rt, "2**53", float64(1<<53))
	wantValue(t, rt, "{1, 2}", map[int]bool{1: true, 2: true})
	wantValue(t, rt, "collections.ChainMap({'a': [1]})", map[string][]int{"a": {1}})
	wantValue(t, rt, "[P(1, 2), {'X': 3}, collections.namedtuple('N', 'y')(4), None]", []*point{{1, 2}, {3, 0}, {0, 4}, nil})
	wantValue(t, rt, "dict(created_by='a', users=[1], http_path='/', remark='r', next={'corner': {'y': 1}})",
		order{audit: audit{"a"}, UserIDs: []uint8{1}, HTTPPath: "/", Note: "r", Next: &order{Corner: point{0, 1}}})
	wantValue(t, rt, "d.datetime(2020, 1, 2, 3, tzinfo=d.UTC)", time.Date(2020, 1, 2, 3, 0, 0, 0, time.UTC))
	wantEqual(t, eval[time.Time](t, rt, "d.datetime.fromisoformat('1970-01-01T02:00:07+02:00')").Unix(), 7)
	wantEqual(t, eval[time.Time](t, rt, "d.date(1970, 1, 2)").Unix(), 86400)
	wantEqual(t, eval[any](t, rt, "range(2)").(*gorgon.Object).String(), "range(0, 2)")
}

func refusal[T any](t *testing.T, rt *gorgon.Runtime, expression, want string) {
	t.Helper()
	if got, err := gorgon.Eval[T](t.Context(), rt, expression); err == nil || err.Error() != want || !reflect.ValueOf(&got).Elem().IsZero() {
		t.Errorf("%s gave %v and %v, want %s", expression, got, err, want)
	}
}

func TestMisfitsNameTheirPathAndBothTypes(t *testing.T) {
	rt := start(t, gorgon.Config{MaxMemory: 4 << 20})
	exec(t, rt, "import _datetime as d\nloop = []; loop.append(loop)\nwide = []\nfor _ in range(60): wide = [wide, wide]")
	refusal[int](t, rt, "1.0", "TypeError: result: cannot convert Python float to Go int")
	refusal[bool](t, rt, "1", "TypeError: result: cannot convert Python int to Go bool")
	refusal[string](t, rt, "None", "TypeError: result: cannot convert Python NoneType to Go string")
	refusal[string](t, rt, `'\ud800'`, "ValueError: result: cannot convert Python str to Go string: it has a lone surrogate")
	refusal[uint](t, rt, "-1", "OverflowError: result: cannot convert Python int to Go uint: -1 is out of range")
	refusal[int64](t, rt, "1 << 63", "OverflowError: result: cannot convert Python int to Go int64: a number of 64 bits is out of range")
	refusal[float64](t, rt, "2**53 + 1", "OverflowError: result: cannot convert Python int to Go float64: digits would be lost")
	refusal[float32](t, rt, "1e39", "OverflowError: result: cannot convert Python float to Go float32: 1e+39 is out of range")
	refusal[[]string](t, rt, "'ab'", "TypeError: result: cannot convert Python str to Go []string")
	refusal[[2]int](t, rt, "[1, 2, 3]", "ValueError: result: cannot convert Python list to Go [2]int: it has more than 2 items")
	refusal[[2]int](t, rt, "[1]", "ValueError: result: cannot convert Python list to Go [2]int: it has only 1 items")
	refusal[any](t, rt, "{(1,): 2}", "TypeError: result[(1,)]: cannot convert Python dict to Go map[interface {}]interface {}: a tuple cannot be a key")
	refusal[order](t, rt, "{'secret': ''}", "TypeError: result: cannot convert Python dict to Go gorgon_test.order: it has no field 'secret'")
	refusal[map[string][]order](t, rt, "{'k': [{}, {'users': [1, 256]}]}",
		"OverflowError: result['k'][1].users[1]: cannot convert Python int to Go uint8: 256 is out of range")
	refusal[time.Duration](t, rt, "d.timedelta(10**6)", "OverflowError: result: cannot convert Python datetime.timedelta to Go time.Duration: 1000000 days is out of range")
	refusal[chan int](t, rt, "[]", "TypeError: result: cannot convert Python list to Go chan int")
	_, err := gorgon.Eval[any](t.Context(), rt, "loop")
	wantIs(t, err, class("RecursionError"))
	_, err = gorgon.Eval[any](t.Context(), rt, "wide")
	wantIs(t, err, class("MemoryError"))

	loop := map[string]any{}
	loop["self"] = loop
	wantIs(t, rt.Set("x", loop), class("RecursionError"))
	foreign := eval[*gorgon.Object](t, start(t, gorgon.Config{}), "[]")
	wantEqual(t, rt.Set("x", map[string][]any{"k": {foreign}}).Error(),
		`TypeError: x["k"][0]: cannot convert Go *gorgon.Object to a Python object: it belongs to another runtime`)
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	type record struct {
		Small   int8
		Large   uint64
		Ratio   float64
		Text    string
		Data    []byte
		ByName  map[string][2]int32
		Pointer *bool
	}
	rt := start(t, gorgon.Config{})
	exec(t, rt, "def through_dict(r): return r._asdict()")
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.Make[record]().Draw(r, "record")
		want.Text += string(want.Data)
		want.Data = append([]byte{}, want.Data...)
		if got, err := gorgon.Call[record](t.Context(), rt, "through_dict", want); err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %#v and %v", got, err)
		}
	})
}

// Each scalar must arrive the same by the path through registers as by reflection, which a slice parameter forces.
func TestScalarFunctions(t *testing.T) {
	rt := start(t, gorgon.Config{})
	set(t, rt, "mixed", func(ctx context.Context, a int8, x float64, s string, b bool, y float64, u uint16, p *point) (string, error) {
		return fmt.Sprint(a, x, " "+s+" ", b, y, u, p.X), ctx.Err()
	})
	set(t, rt, "general", func(a int8, x float64, s string, b bool, y float64, u uint16, p *point, _ []int) string {
		return fmt.Sprint(a, x, " "+s+" ", b, y, u, p.X)
	})
	set(t, rt, "p", &point{X: 9})
	set(t, rt, "narrow", func(n int) int8 { return int8(n) })
	set(t, rt, "unsigned", func(n int) uint64 { return uint64(n) })
	set(t, rt, "odd", func(n int) bool { return n&1 == 1 })
	set(t, rt, "half", func(x float64) (float64, error) { return x / 2, nil })
	set(t, rt, "nothing", func() {})
	exec(t, rt, `
for i in range(3000):
    args = i % 256 - 128, i / 4, "é" * (i % 3), i % 2 == 0, -0.5, i * 21, p
    assert mixed(*args) == general(*args, None)
    assert (narrow(i), unsigned(-1), odd(i), half(i), nothing()) == ((i + 128) % 256 - 128, 2**64 - 1, i % 2 == 1, i / 2, None)
with raises(OverflowError, "mixed() argument 1: cannot convert Python int to Go int8: 128 is out of range"):
    mixed(128, *args[1:])
with raises(OverflowError, "mixed() argument 6: cannot convert Python int to Go uint16: -1 is out of range"):
    mixed(*args[:5], -1, p)
with raises(TypeError, "odd() takes 1 positional argument (2 given)"):
    odd(1, 2)
with raises(TypeError, "odd() takes no keyword arguments"):
    odd(n=1)
`)
}

func TestFunctions(t *testing.T) {
	rt := start(t, gorgon.Config{})
	set(t, rt, "join", func(prefix string, parts ...int) string { return prefix + fmt.Sprint(parts) })
	set(t, rt, "split", func(n int) (int, int, error) { return n / 10, n % 10, nil })
	set(t, rt, "place", func(name string, at point) string { return name + at.String() })
	set(t, rt, "apply", func(f func(int) int) int { return f(2) })
	exec(t, rt, `
assert (join("a"), join("a", 1, 2), split(42)) == ("a[]", "a[1 2]", (4, 2))
assert (place("a"), place("a", y=2), place("a", {"x": 1})) == ("a<0 0>", "a<0 2>", "a<1 0>")
assert apply(lambda n: n + 1) == 3
with raises(ZeroDivisionError):
    apply(lambda n: n // 0)
`)
	divide := eval[func(context.Context, int, int) (int, int, error)](t, rt, "divmod")
	quotient, remainder, err := divide(t.Context(), 7, 2)
	wantEqual(t, []any{quotient, remainder, err}, []any{3, 1, nil})
	_, _, err = divide(t.Context(), 7, 0)
	wantIs(t, err, class("ZeroDivisionError"))
	wantEqual(t, eval[func(...int) int](t, rt, "max")(1, 5, 2), 5)
	sorted, err := gorgon.Call[[]int](t.Context(), rt, "sorted", []int{1, 3, 2}, gorgon.Kwargs{"reverse": true})
	check(t, err)
	wantEqual(t, sorted, []int{3, 2, 1})
}

func TestStructs(t *testing.T) {
	rt := start(t, gorgon.Config{})
	shared, byValue := &order{audit: audit{"ann"}, Secret: "s", Path: []point{{3, 4}}}, point{1, 1}
	set(t, rt, "o", shared)
	set(t, rt, "same", shared)
	set(t, rt, "copy", byValue)
	exec(t, rt, `
assert o.created_by == o.CreatedBy == "ann" and o == same and len({o, same}) == 1
assert not any(hasattr(o, name) for name in ["Secret", "secret", "audit", "Note", "user_ids"])
o.http_path, o.remark, o.corner.x = "/a", "r", 5
o.path[0].move_by(3)
o.next = o
o.ends[1].y = 7
assert o.ends[1].y == 7
assert o.path[0].norm() == o.path[0].Norm() == 52 and str(o.corner) == "<5 0>" and "order(...)" in repr(o)
copy.x = 2
with raises(TypeError, "order.remark: cannot convert Python int to Go string"):
    o.remark = 1
with raises(AttributeError):
    o.missing = 1
with raises(TypeError, "cannot create 'order' instances"):
    type(o)()
`)
	wantEqual(t, []any{shared.HTTPPath, shared.Note, shared.Corner, shared.Path[0], byValue}, []any{"/a", "r", point{5, 0}, point{6, 4}, point{1, 1}})
	wantEqual(t, shared.Next == shared && eval[any](t, rt, "o") == shared, true)
	wantValue[any](t, rt, "copy", point{2, 1})
	wantEqual(t, eval[fmt.Stringer](t, rt, "copy").String(), "<2 1>")
	exec(t, rt, "copy.__class__ = type(o)\nwith raises(TypeError): copy.remark")
}

func TestModulesAndClasses(t *testing.T) {
	rt := start(t, gorgon.Config{})
	check(t, rt.Define("app.geometry", map[string]any{
		"ORIGIN": point{},
		"Point":  gorgon.Class(func(x, y int) *point { return &point{x, y} }),
	}))
	exec(t, rt, `
import app.geometry
from app.geometry import ORIGIN, Point

class Diagonal(Point):
    def __init__(self, n):
        super().__init__(n, n)
        self.label = "d"

assert isinstance(ORIGIN, Point) and app.geometry.Point(3, 4).norm() == 25 and Point(0, 0) == ORIGIN
with raises(TypeError):
    Point.__new__(Point).norm()
with raises(ModuleNotFoundError):
    import app.missing
`)
	wantValue(t, rt, "Diagonal(2)", &point{2, 2})
	wantIs(t, rt.Define("app.geometry", nil), class("ValueError"))
	wantIs(t, rt.Define("app.", nil), class("ValueError"))
	wantIs(t, rt.Set("C", gorgon.Class(42)), class("TypeError"))
}

func TestChannels(t *testing.T) {
	rt := start(t, gorgon.Config{})
	in, out := make(chan int), make(chan string)
	set(t, rt, "numbers", (<-chan int)(in))
	set(t, rt, "words", out)
	go func() {
		defer close(in)
		for n := range 3 {
			in <- n
		}
	}()
	received := make(chan []string)
	go func() {
		var words []string
		for word := range out {
			words = append(words, word)
		}
		received <- words
	}()
	exec(t, rt, `
for n in numbers:
    words.send(str(n))
with raises(TypeError, "sent value: cannot convert Python int to Go string"):
    words.send(1)
with raises(TypeError, "cannot close a Go <-chan int"):
    numbers.close()
words.close()
with raises(ValueError, "the channel is closed"):
    words.send("")
`)
	wantEqual(t, <-received, []string{"0", "1", "2"})
	wantValue(t, rt, "words", out)
}

func TestSequences(t *testing.T) {
	rt := start(t, gorgon.Config{})
	ended := false
	set(t, rt, "letters", slices.Values([]string{"a", "b"}))
	set(t, rt, "numbered", slices.All([]string{"a"}))
	set(t, rt, "failing", iter.Seq2[int, error](func(yield func(int, error) bool) {
		defer func() { ended = true }()
		_ = yield(1, nil) && yield(0, errors.New("broken")) && yield(2, nil)
	}))
	exec(t, rt, `
assert list(letters) == list(letters) == ["a", "b"] and dict(numbered) == {0: "a"}
it = iter(failing)
assert next(it) == 1
with raises(RuntimeError, "broken"):
    next(it)
`)
	wantEqual(t, slices.Collect(eval[iter.Seq[int]](t, rt, "range(3)")), []int{0, 1, 2})
	wantEqual(t, maps.Collect(eval[iter.Seq2[string, int]](t, rt, "{'a': 1}")), map[string]int{"a": 1})
	var seen []string
	for n, err := range eval[iter.Seq2[int, error]](t, rt, "[1, 'x', 3]") {
		seen = append(seen, fmt.Sprint(n, err))
	}
	wantEqual(t, seen, []string{"1 <nil>", "0 TypeError: items[1]: cannot convert Python str to Go int"})
	check(t, rt.Close())
	wantEqual(t, ended, true)
}
