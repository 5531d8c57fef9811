package sqlite3

import (
	"math"

	lib "modernc.org/sqlite/lib"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

// callbacks holds the objects that SQLite knows by number.
type callbacks struct {
	numbered                     []object.Value // functions, collations and running aggregates, from 1
	unused                       []int
	authorizer, progress, tracer object.Value
}

func (c *callbacks) number(v object.Value) int {
	if last := len(c.unused) - 1; last >= 0 {
		id := c.unused[last]
		c.unused, c.numbered[id-1] = c.unused[:last], v
		return id
	}
	c.numbered = append(c.numbered, v)
	return len(c.numbered)
}

func (c *callbacks) forget(id int) {
	if id != 0 {
		c.numbered[id-1], c.unused = object.Nil, append(c.unused, id)
	}
}

// resume goes from SQLite back to Python, until suspend.
func (s *session) resume() *object.Thread {
	s.thread.Unblock()
	return s.thread
}

func (s *session) suspend(t *object.Thread) { t.Block(sched.Wait{Kind: sched.ForIO}) }

// report deals with an exception, which cannot pass through SQLite.
func (s *session) report(t *object.Thread, err error, callable object.Value) {
	if s.registry.showsTracebacks.Load() != 0 {
		object.Hooks.Unraisable(t, err, "Exception ignored on sqlite3 callback "+object.SafeRepr(t, callable), object.Nil)
	}
}

func (s *session) Forget(id int) {
	defer s.suspend(s.resume())
	s.forget(id)
}

var methodNames = [...]*object.Str{
	sqlite.Step: object.Intern("step"), sqlite.Final: object.Intern("finalize"),
	sqlite.Inverse: object.Intern("inverse"), sqlite.Current: object.Intern("value"),
}

func (s *session) Function(id int, event sqlite.Event, call sqlite.Call) {
	t := s.resume()
	defer s.suspend(t)
	callable := s.numbered[id-1]
	var complaint string
	var err error
	if event == sqlite.Scalar {
		complaint, err = "user-defined function raised exception", invoke(t, callable, call, true)
	} else if complaint, err = s.aggregate(t, callable, event, call); err != nil {
		complaint = "user-defined aggregate's " + complaint
	}
	switch {
	case err == nil:
		return
	case object.ErrorIs(err, object.MemoryError):
		call.FailForMemory()
	case object.ErrorIs(err, object.OverflowError):
		call.FailForSize()
	default:
		call.Fail(complaint)
	}
	s.report(t, err, callable)
}

func (s *session) aggregate(t *object.Thread, class object.Value, event sqlite.Event, call sqlite.Call) (complaint string, err error) {
	group := call.Group()
	switch {
	case group == nil:
		return "", object.NoMemory()
	case *group == 0 && event == sqlite.Final:
		return "", nil
	case *group == 0:
		instance, err := object.Call(t, class)
		if err != nil {
			return "'__init__' method raised error", err
		}
		*group = s.number(instance)
	}
	name := methodNames[event]
	method, err := object.GetAttr(t, s.numbered[*group-1], name)
	if event == sqlite.Final {
		s.forget(*group)
	}
	if err != nil {
		return "'" + name.String() + "' method not defined", err
	}
	if err := invoke(t, method, call, event == sqlite.Final || event == sqlite.Current); err != nil {
		return "'" + name.String() + "' method raised error", err
	}
	return "", nil
}

func invoke(t *object.Thread, callable object.Value, call sqlite.Call, returns bool) (err error) {
	args := t.Push(call.Count)
	defer t.Pop(args)
	for i := range args {
		if args[i], err = fromSQL(t, call.Argument(i)); err != nil {
			return err
		}
	}
	result, err := object.Call(t, callable, args...)
	if err != nil || !returns {
		return err
	}
	var d sqlite.Datum
	if supported, err := toSQL(t, result, &d); err != nil {
		return err
	} else if !supported {
		return programmingError.Errorf("User-defined functions cannot return '%s' values to SQLite", result.TypeName())
	}
	call.Return(&d)
	return nil
}

// callWithTexts calls with args and then texts, of which nil is None.
func callWithTexts(t *object.Thread, callable object.Value, args []object.Value, texts ...*string) (_ object.Value, err error) {
	for _, text := range texts {
		v := object.None
		if text != nil {
			if v, err = decode(t, *text); err != nil {
				return object.Nil, err
			}
		}
		args = append(args, v)
	}
	return object.Call(t, callable, args...)
}

func (s *session) Compare(id int, a, b string) int {
	t := s.resume()
	defer s.suspend(t)
	callable := s.numbered[id-1]
	order, err := callWithTexts(t, callable, make([]object.Value, 0, 2), &a, &b)
	if err == nil {
		order, err = object.Index(t, order)
	}
	if err != nil {
		s.report(t, err, callable)
		return 0
	}
	return object.Sign(order)
}

func (s *session) Authorize(action int, details [4]*string) int32 {
	t := s.resume()
	defer s.suspend(t)
	defer s.thaw(s.freeze("calling its authorizer"))
	callable := s.authorizer
	answer, err := callWithTexts(t, callable, []object.Value{object.Int(action)}, details[:]...)
	if err != nil {
		s.report(t, err, callable)
	} else if n, ok := object.AsInt64(answer); ok && math.MinInt32 <= n && n <= math.MaxInt32 {
		return int32(n)
	}
	return lib.SQLITE_DENY
}

func (s *session) Progress() (abort bool) {
	if s.stopped() || s.progress.IsNilOrNone() {
		return s.stop != nil
	}
	t := s.resume()
	defer s.suspend(t)
	defer s.thaw(s.freeze("calling its progress handler"))
	callable := s.progress
	answer, err := object.Call(t, callable)
	if err == nil {
		abort, err = object.Truth(t, answer)
	}
	if err != nil {
		s.report(t, err, callable)
	}
	return abort || err != nil
}

func (s *session) Trace(sql string, expanded bool) {
	t := s.resume()
	defer s.suspend(t)
	callable := s.tracer
	if !expanded {
		s.report(t, dataError.Errorf("Expanded SQL string exceeds the maximum string length"), callable)
	}
	if _, err := callWithTexts(t, callable, nil, &sql); err != nil {
		s.report(t, err, callable)
	}
}

func (s *session) define(t *object.Thread, name cText, parameter string, arity int32, kind sqlite.FunctionKind, callable object.Value) error {
	if limit := s.db.Limit(lib.SQLITE_LIMIT_FUNCTION_ARG, -1); arity < -1 || int(arity) > limit {
		return programmingError.Errorf("'%s' must be between -1 and %d, not %d", parameter, limit, arity)
	}
	var err error
	for attempt := 0; attempt == 0 || attempt == 1 && s.resolves(t, err); attempt++ {
		id := s.number(callable)
		s.wait(t, func() { err = s.db.CreateFunction(string(name), arity, kind, id) })
	}
	switch {
	case err == nil:
		return nil
	case kind == sqlite.AggregateFunction:
		return operationalError.Errorf("Error creating aggregate")
	case kind == sqlite.ScalarFunction || kind == sqlite.DeterministicFunction:
		return operationalError.Errorf("Error creating function")
	}
	return raise(t, err)
}

func createFunction(t *object.Thread, c *connection, name cText, arity int32, function object.Value, deterministic bool) (object.Value, error) {
	kind := sqlite.ScalarFunction
	if deterministic {
		kind = sqlite.DeterministicFunction
	}
	return c.do(t, func(s *session) error { return s.define(t, name, "narg", arity, kind, function) })
}

func createAggregate(t *object.Thread, c *connection, name cText, arity int32, class object.Value) (object.Value, error) {
	return c.do(t, func(s *session) error { return s.define(t, name, "n_arg", arity, sqlite.AggregateFunction, class) })
}

func createWindowFunction(t *object.Thread, c *connection, name cText, arity int32, class object.Value) (object.Value, error) {
	kind := sqlite.WindowFunction
	if class.IsNone() {
		kind = sqlite.NoFunction
	}
	return c.do(t, func(s *session) error { return s.define(t, name, "num_params", arity, kind, class) })
}

func createCollation(t *object.Thread, c *connection, name cText, callable object.Value) (object.Value, error) {
	return c.do(t, func(s *session) (err error) {
		if !callable.IsNone() && !object.Callable(callable) {
			return object.TypeError.Errorf("parameter must be callable")
		}
		for attempt := 0; attempt == 0 || attempt == 1 && s.resolves(t, err); attempt++ {
			id := 0
			if !callable.IsNone() {
				id = s.number(callable)
			}
			s.wait(t, func() { err = s.db.CreateCollation(string(name), id) })
		}
		return raise(t, err)
	})
}

// setHook is allowed in a frozen session, so that a hook can replace itself.
func (c *connection) setHook(t *object.Thread, set func(*session)) (object.Value, error) {
	c.lock.MustLock(t)
	defer c.lock.Unlock(t)
	s, err := c.open()
	if err == nil {
		err = s.checkThread(t)
	}
	if err == nil {
		set(s)
	}
	return object.None, err
}

func setAuthorizer(t *object.Thread, c *connection, callable object.Value) (object.Value, error) {
	return c.setHook(t, func(s *session) {
		s.authorizer = callable
		s.db.ReportActions(!callable.IsNone())
	})
}

func setProgressHandler(t *object.Thread, c *connection, callable object.Value, interval int32) (object.Value, error) {
	return c.setHook(t, func(s *session) { s.watchProgress(callable, interval) })
}

func (s *session) watchProgress(callable object.Value, interval int32) {
	const pollInterval = 10_000
	if callable.IsNone() || interval < 1 {
		if callable, interval = object.None, 0; s.cancellable {
			interval = pollInterval
		}
	}
	s.progress = callable
	s.db.ReportProgress(interval)
}

// stopped polls from inside SQLite, and keeps the exception for the end of the call.
func (s *session) stopped() bool {
	if s.cancellable && s.stop == nil && s.thread.Requested() {
		t := s.resume()
		defer s.suspend(t)
		defer s.thaw(s.freeze("running a statement"))
		s.stop = t.Poll()
	}
	return s.stop != nil
}

func setTraceCallback(t *object.Thread, c *connection, callable object.Value) (object.Value, error) {
	return c.setHook(t, func(s *session) {
		s.tracer = callable
		s.db.ReportStatements(!callable.IsNone())
	})
}
