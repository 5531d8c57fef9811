package io

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

func open(t *object.Thread, name object.Value, mode string, buffering int32, encoding, errors, newline option, closeFD bool, opener object.Value) (object.Value, error) {
	var err error
	if !object.HasIndex(name) && !object.IsFloat(name) {
		if name, err = oscall.FSPath(t, name); err != nil {
			return object.Nil, err
		}
	}
	binary := strings.Contains(mode, "b")
	if err = checkMode(mode); err == nil && binary {
		err = checkBinaryOptions(t, buffering, encoding, errors, newline)
	}
	if err != nil {
		return object.Nil, err
	}
	raw := object.New[file](t, fileType)
	if _, err := fileInit(t, raw, name, strings.ReplaceAll(mode, "t", ""), closeFD, opener); err != nil {
		return object.Nil, err
	}
	top, lineBuffered, err := addBuffer(t, raw, int(buffering), binary)
	if err == nil && !binary {
		w := newTextStream(t, textType)
		if _, err = textInit(t, w, top, encoding, errors, newline, lineBuffered, false); err == nil {
			object.SetOwnAttr(t, w.Value(), nameMode, object.NewStr(mode).Value())
			return w.Value(), nil
		}
	}
	if err != nil {
		if _, closeErr := object.CallMethod(t, top, nameClose); closeErr != nil {
			err = object.WithContext(closeErr, err)
		}
	}
	return top, err
}

func checkMode(mode string) error {
	actions := 0
	for i, c := range mode {
		if !strings.ContainsRune("rwxa+tb", c) || strings.ContainsRune(mode[:i], c) {
			return object.ValueError.Errorf("invalid mode: '%s'", mode)
		}
		if strings.ContainsRune("rwxa", c) {
			actions++
		}
	}
	if strings.Contains(mode, "t") && strings.Contains(mode, "b") {
		return object.ValueError.Errorf("can't have text and binary mode at once")
	}
	if actions > 1 {
		return object.ValueError.Errorf("must have exactly one of create/read/write/append mode")
	}
	return nil
}

func checkBinaryOptions(t *object.Thread, buffering int32, encoding, errors, newline option) error {
	switch {
	case encoding.given:
		return object.ValueError.Errorf("binary mode doesn't take an encoding argument")
	case errors.given:
		return object.ValueError.Errorf("binary mode doesn't take an errors argument")
	case newline.given:
		return object.ValueError.Errorf("binary mode doesn't take a newline argument")
	case buffering == 1:
		return object.Warn(t, object.RuntimeWarning, "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used")
	}
	return nil
}

// addBuffer returns the buffered stream that open's arguments ask for. If they
// ask for none, or on an error, it returns raw.
func addBuffer(t *object.Thread, raw *file, size int, binary bool) (_ object.Value, lineBuffered bool, err error) {
	o := raw.state()
	lineBuffered = size == 1 || size < 0 && o.kind == unix.S_IFCHR && o.isTerminal(t)
	switch {
	case size == 0 && !binary:
		return raw.Value(), false, object.ValueError.Errorf("can't have unbuffered text I/O")
	case size == 0:
		return raw.Value(), false, nil
	case size == 1 || size < 0:
		size = max(min(o.blockSize, 8<<20), defaultBufferSize)
	}
	cls := readerType
	if o.readable && o.writable {
		cls = randomType
	} else if o.writable {
		cls = writerType
	}
	b := object.New[buffered](t, cls)
	if err := b.init(t, raw.Value(), size, o.readable, o.writable); err != nil {
		return raw.Value(), false, err
	}
	return b.Value(), lineBuffered, nil
}

func openCode(t *object.Thread, path *object.Str) (object.Value, error) {
	return open(t, path.Value(), "rb", -1, option{}, option{}, option{}, true, object.None)
}

func textEncoding(t *object.Thread, encoding object.Value, stackLevel int32) (object.Value, error) {
	if !encoding.IsNone() {
		return encoding, nil
	}
	name, err := defaultEncoding(t, int(stackLevel))
	return object.Intern(name).Value(), err
}

func defaultEncoding(t *object.Thread, stackLevel int) (name string, err error) {
	if t.Runtime.Config.WarnDefaultEncoding {
		err = object.Hooks.Warn(t, object.EncodingWarning, stackLevel, "'encoding' argument not specified")
	}
	if t.Runtime.Config.UTF8Mode {
		return "utf-8", err
	}
	return "locale", err
}
