package bridge

import (
	"reflect"
	"runtime"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A wrapper is a Python object that holds a Go value, where no search for garbage follows.
type wrapper struct {
	object.Header
	value reflect.Value
}

func wrap(class *object.Type, v reflect.Value) object.Value {
	return (&wrapper{class.ObjectHeader(), reflect.ValueOf(v.Interface())}).Value()
}

// wrapperOf returns v if it is a channel or a sequence.
func wrapperOf(v object.Value) (*wrapper, bool) {
	if v.Is(channelType) || v.Is(sequenceType) {
		return object.Unchecked[wrapper](v), true
	}
	return nil, false
}

type channel struct{ wrapper }

var channelType = object.NewType[channel]("gorgon.Channel", object.ObjectType, 0)

func init() {
	channelType.Define(object.Spec{
		Doc:   "A Go channel. Iterating over it receives until it is closed.",
		Slots: object.Slots{Iter: object.Self, Next: channelNext},
		Members: func() []object.Member {
			return []object.Member{
				bind.F2("send($self, value, /)", channelSend).Doc("Send a value, waiting for room."),
				bind.F1("close($self, /)", channelClose).Doc("Close the channel."),
			}
		},
	})
}

func newChannel(v reflect.Value) object.Value { return wrap(channelType, v) }

func (ch *channel) allows(direction reflect.ChanDir, action string) error {
	if ch.value.Type().ChanDir()&direction == 0 {
		return object.TypeError.Errorf("cannot %s a Go %s", action, ch.value.Type())
	}
	return nil
}

// await carries out one operation on a channel, and polls while it waits.
func await(t *object.Thread, operation reflect.SelectCase) (received reflect.Value, ok bool, err error) {
	cases := []reflect.SelectCase{operation, {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(t.Wake)}}
	_, err = t.Persist(func() sched.Outcome {
		t.Block(sched.Wait{Kind: sched.ForIO})
		defer t.Unblock()
		var chosen int
		if chosen, received, ok = reflect.Select(cases); chosen == 0 {
			return sched.Done
		}
		return sched.Interrupted
	})
	return received, ok, err
}

func channelNext(t *object.Thread, self object.Value) (_ object.Value, err error) {
	ch := object.Unchecked[channel](self)
	if err := ch.allows(reflect.RecvDir, "receive from"); err != nil {
		return object.Nil, err
	}
	item, open := ch.value.TryRecv()
	if !item.IsValid() {
		item, open, err = await(t, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: ch.value})
	}
	if err != nil || !open {
		return object.Nil, err
	}
	v, err := valueToPython(interp.CallerOf(t), item)
	return v, explain(err, "received value")
}

func channelSend(t *object.Thread, ch *channel, v object.Value) (_ object.Value, err error) {
	if err := ch.allows(reflect.SendDir, "send to"); err != nil {
		return object.Nil, err
	}
	item, err := toGo(interp.CallerOf(t), v, ch.value.Type().Elem())
	if err != nil {
		return object.Nil, explain(err, "sent value")
	}
	defer reportClosed(&err)
	if !ch.value.TrySend(item) {
		_, _, err = await(t, reflect.SelectCase{Dir: reflect.SelectSend, Chan: ch.value, Send: item})
	}
	return object.None, err
}

func channelClose(_ *object.Thread, ch *channel) (_ object.Value, err error) {
	if err := ch.allows(reflect.SendDir, "close"); err != nil {
		return object.Nil, err
	}
	defer reportClosed(&err)
	ch.value.Close()
	return object.None, nil
}

// reportClosed is deferred, since a panic is Go's only way to say that a channel is closed.
func reportClosed(err *error) {
	if cause := recover(); cause != nil {
		if failure, ok := cause.(runtime.Error); !ok || !strings.HasSuffix(failure.Error(), "closed channel") {
			panic(cause)
		}
		*err = object.ValueError.Errorf("the channel is closed")
	}
}
