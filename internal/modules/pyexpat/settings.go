package pyexpat

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

func settings() []object.Member {
	members := []object.Member{
		flag("ordered_attributes", func(p *parser) *bool { return &p.orderedAttributes }),
		flag("specified_attributes", func(p *parser) *bool { return &p.specifiedAttributes }),
		flag("namespace_prefixes", func(p *parser) *bool { return &p.core.Triplets }),
		flag("buffer_text", func(p *parser) *bool { return &p.bufferText }),
		setting("buffer_size", func(p *parser) object.Value { return object.Int(p.bufferSize) }, setBufferSize),
		bind.Getter("buffer_used", query(func(p *parser) object.Value { return object.Int(len(p.buffered)) })),
		bind.ReadOnly("intern", func(p *parser) object.Value { return p.intern.Load() }),
		bind.Getter("ErrorCode", query(func(p *parser) object.Value { return object.Int(int(p.core.Failure())) })),
		bind.F1("GetBase($self, /)", query(func(p *parser) object.Value { return optional(p.core.Base) })),
		bind.F2("SetBase($self, base, /)", locked(func(_ *object.Thread, p *parser, base string) (object.Value, error) {
			p.core.Base = xmlpush.Some(base)
			return object.None, nil
		})),
		bind.F1("GetReparseDeferralEnabled($self, /)", query(func(p *parser) object.Value { return object.Bool(p.core.DeferReparsing) })),
		bind.F2("SetReparseDeferralEnabled($self, flag, /)", locked(func(_ *object.Thread, p *parser, on bool) (object.Value, error) {
			p.core.DeferReparsing = on
			return object.None, nil
		})),
		bind.F2("SetParamEntityParsing($self, flag, /)", locked(setParameterEntities)),
		bind.F2("UseForeignDTD($self, flag=True, /)", locked(useForeignDTD)),
		bind.F2("SetBillionLaughsAttackProtectionActivationThreshold($self, threshold, /)", locked(setThreshold)),
		bind.F2("SetBillionLaughsAttackProtectionMaximumAmplification($self, max_factor, /)", locked(setAmplification)),
	}
	for _, prefix := range []string{"Current", "Error"} {
		members = append(members,
			bind.Getter(prefix+"LineNumber", query(func(p *parser) object.Value { return object.Int(p.core.Position().Line) })),
			bind.Getter(prefix+"ColumnNumber", query(func(p *parser) object.Value { return object.Int(p.core.Position().Column) })),
			bind.Getter(prefix+"ByteIndex", query(func(p *parser) object.Value { return object.Int(p.core.Position().Byte) })),
		)
	}
	return members
}

// setting declares an attribute. Buffered text is delivered under the old value.
func setting(name string, get func(*parser) object.Value, set func(*object.Thread, *parser, object.Value) error) object.Member {
	return bind.GetSet(name, query(get), func(t *object.Thread, p *parser, v object.Value) error {
		if v.IsNil() {
			return object.RuntimeError.Errorf("Cannot delete attribute")
		}
		p.lock.MustLock(t)
		defer p.lock.Unlock(t)
		return set(t, p, v)
	})
}

func flag(name string, field func(*parser) *bool) object.Member {
	return setting(name, func(p *parser) object.Value { return object.Bool(*field(p)) }, func(t *object.Thread, p *parser, v object.Value) error {
		on, err := object.Truth(t, v)
		if err != nil {
			return err
		}
		if *field(p) = on; !p.bufferText {
			return p.flush(t)
		}
		return nil
	})
}

func setBufferSize(t *object.Thread, p *parser, v object.Value) error {
	if !object.IsInt(v) {
		return object.TypeError.Errorf("buffer_size must be an integer")
	}
	switch size, err := object.Size(t, v, object.OverflowError); {
	case err != nil || size == p.bufferSize:
		return err
	case size <= 0:
		return object.ValueError.Errorf("buffer_size must be greater than zero")
	case size > math.MaxInt32:
		return object.ValueError.Errorf("buffer_size must not be greater than %d", math.MaxInt32)
	default:
		p.bufferSize = size
		return p.flush(t)
	}
}

func setParameterEntities(_ *object.Thread, p *parser, when int) (object.Value, error) {
	if p.core.Started() {
		return object.Int(0), nil
	}
	p.core.Settings().ParameterEntities = when
	return object.Int(1), nil
}

func useForeignDTD(t *object.Thread, p *parser, on bool) (object.Value, error) {
	if p.core.Started() {
		return object.Nil, p.failure(t, xmlpush.ErrTooLate, xmlpush.ErrTooLate.Error())
	}
	p.core.Settings().UseForeignDTD = on
	return object.None, nil
}

const notRoot = "parser must be a root parser"

func setThreshold(t *object.Thread, p *parser, v object.Value) (object.Value, error) {
	n, err := object.Index(t, v)
	switch {
	case err != nil:
		return object.Nil, err
	case object.Sign(n) < 0:
		return object.Nil, object.ValueError.Errorf("value must be positive")
	case !object.BigOf(n).IsUint64():
		return object.Nil, object.OverflowError.Errorf("Python int too large to convert to C unsigned long long")
	case p.core.IsChild():
		return object.Nil, p.failure(t, xmlpush.ErrInvalidArgument, notRoot)
	}
	p.core.Settings().AmplificationThreshold = object.BigOf(n).Uint64()
	return object.None, nil
}

func setAmplification(t *object.Thread, p *parser, factor float64) (object.Value, error) {
	switch {
	case !(factor >= 1):
		return object.Nil, p.failure(t, xmlpush.ErrInvalidArgument, "'max_factor' must be at least 1.0")
	case p.core.IsChild():
		return object.Nil, p.failure(t, xmlpush.ErrInvalidArgument, notRoot)
	}
	p.core.Settings().MaxAmplification = factor
	return object.None, nil
}
