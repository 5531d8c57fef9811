package pickle

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A pickleBuffer marks memory that may travel outside the pickle.
type pickleBuffer struct {
	object.Header
	export object.Ref[object.Buffer] // nil once released
}

var bufferType = object.NewType[pickleBuffer]("pickle.PickleBuffer", object.ObjectType, object.WeakRefable)

func init() {
	bufferType.Define(object.Spec{
		Doc:   "A buffer that may be pickled out of band.",
		Slots: object.Slots{Buffer: exportBuffer},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F2("PickleBuffer($type, buffer, /)", newBuffer)),
				bind.ReleaseBuffer(),
				bind.F1("raw($self, /)", rawView),
				bind.F1("release($self, /)", releaseBuffer),
			}
		},
	})
}

func newBuffer(t *object.Thread, _ *object.Type, v object.Value) (object.Value, error) {
	export, err := object.GetBuffer(t, v, object.BufferFullRO)
	return (&pickleBuffer{bufferType.ObjectHeader(), object.RefOf(export)}).Value(), err
}

func (b *pickleBuffer) live() (*object.Buffer, error) {
	if export := b.export.Load(); export != nil {
		return export, nil
	}
	return nil, object.ValueError.Errorf("operation forbidden on released PickleBuffer object")
}

func exportBuffer(t *object.Thread, v object.Value, flags object.BufferFlags) (*object.Buffer, error) {
	export, err := object.Unchecked[pickleBuffer](v).live()
	if err != nil {
		return nil, err
	}
	if err := t.Enter(" while exporting a buffer"); err != nil {
		return nil, err
	}
	defer t.Leave()
	return object.GetBuffer(t, export.Owner, flags)
}

// flat returns the memory as unsigned bytes, or nil if it has gaps.
func (b *pickleBuffer) flat(t *object.Thread) (*object.Buffer, error) {
	export, err := b.live()
	if err != nil {
		return nil, err
	}
	borrowed := *export
	borrowed.Release = nil
	if export.Strides != nil {
		contiguous, err := object.GetAttr(t, object.BufferHooks.View(t, &borrowed), object.Intern("contiguous"))
		if err != nil || contiguous != object.True {
			return nil, err
		}
	}
	return &object.Buffer{
		Memory: export.Memory, Owner: export.Owner, ReadOnly: export.ReadOnly,
		Offset: export.Offset, Size: export.Size, Format: "B", ItemSize: 1,
	}, nil
}

func rawView(t *object.Thread, b *pickleBuffer) (object.Value, error) {
	flat, err := b.flat(t)
	if err != nil {
		return object.Nil, err
	} else if flat == nil {
		return object.Nil, object.BufferError.Errorf("cannot extract raw buffer from non-contiguous buffer")
	}
	return object.BufferHooks.View(t, flat), nil
}

func releaseBuffer(t *object.Thread, b *pickleBuffer) (object.Value, error) {
	if export := b.export.Load(); export != nil && b.export.CompareAndSwap(export, nil) {
		export.Close(t)
	}
	return object.None, nil
}
