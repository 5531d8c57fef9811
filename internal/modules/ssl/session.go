package ssl

import (
	"crypto/sha256"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/tlsengine"
)

type session struct {
	object.Header
	*tlsengine.Session
	context *context
}

var sessionType = object.NewType[session]("_ssl.SSLSession", object.ObjectType, 0)

func init() {
	sessionType.Define(object.Spec{
		Slots: object.Slots{Compare: func(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
			if !op.IsEquality() || !b.Is(sessionType) {
				return object.NotImplemented, nil
			}
			same := object.Unchecked[session](a).Session == object.Unchecked[session](b).Session
			return object.Bool(same == (op == object.Eq)), nil
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.ReadOnly("id", func(s *session) object.Value {
					digest := sha256.Sum256(s.ticket())
					return object.NewBytes(digest[:]).Value()
				}),
				bind.ReadOnly("has_ticket", func(s *session) object.Value { return object.Bool(len(s.ticket()) > 0) }),
				bind.ReadOnly("time", func(s *session) object.Value { return object.Int64(s.Issued.Unix()) }),
			}
		},
	})
}

func (s *session) ticket() []byte {
	ticket, _, _ := s.State.ResumptionState() // It fails for no state that crypto/tls made.
	return ticket
}

func getSession(t *object.Thread, s *stream) (object.Value, error) {
	issued := s.peer(t).Session
	if issued == nil {
		return object.None, nil
	}
	return (&session{sessionType.ObjectHeader(), issued, s.context.Load()}).Value(), nil
}

func setSession(t *object.Thread, s *stream, v object.Value) error {
	given, ok := object.Cast[session](v.OrNone(), sessionType)
	switch {
	case !ok:
		return object.TypeError.Errorf("Value is not a SSLSession.")
	case given.context != s.context.Load():
		return object.ValueError.Errorf("Session refers to a different SSLContext.")
	case s.server:
		return object.ValueError.Errorf("Cannot set session for server-side SSLSocket.")
	}
	s.mutex.Lock(&t.Thread)
	defer s.mutex.Unlock()
	if s.established {
		return object.ValueError.Errorf("Cannot set session after handshake.")
	}
	s.conn.Resume(given.Session)
	return nil
}

// handshakes counts those of a context's connections, at one end.
type handshakes struct{ begun, completed atomic.Int64 }

func (s *stream) handshakes() *handshakes {
	if s.server {
		return &s.context.Load().asServer
	}
	return &s.context.Load().asClient
}

func (s *stream) countCompletion() {
	s.handshakes().completed.Add(1)
	if state, _ := s.conn.State(); state.DidResume {
		s.context.Load().resumed.Add(1)
	}
}

// sessionStats has nothing to count of renegotiation or of a cache, as there are only tickets.
func sessionStats(t *object.Thread, c *context) (object.Value, error) {
	count, none := func(n *atomic.Int64) object.Value { return object.Int64(n.Load()) }, object.Int(0)
	return record(t, []entry{
		{"number", none}, {"connect", count(&c.asClient.begun)}, {"connect_good", count(&c.asClient.completed)}, {"connect_renegotiate", none},
		{"accept", count(&c.asServer.begun)}, {"accept_good", count(&c.asServer.completed)}, {"accept_renegotiate", none},
		{"hits", count(&c.resumed)}, {"misses", none}, {"timeouts", none}, {"cache_full", none},
	}), nil
}
