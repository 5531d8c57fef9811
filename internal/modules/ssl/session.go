package ssl

import (
	"crypto/sha256"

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
