// Package accounts is the modules pwd and grp. Without a C library they read
// only the files in /etc, not a directory service.
package accounts

import (
	"math"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

// A database is a file of records, whose first field is a name and third an ID.
type database struct {
	file, prefix, id string
	record           *structseq.Type
	columns          []func(*object.Thread, string) object.Value
}

var (
	users = &database{"/etc/passwd", "getpw", "uid",
		structseq.New(structseq.Spec{Name: "pwd.struct_passwd", Fields: "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell"}),
		[]func(*object.Thread, string) object.Value{text, text, number, number, text, text, text}}
	groups = &database{"/etc/group", "getgr", "gid",
		structseq.New(structseq.Spec{Name: "grp.struct_group", Fields: "gr_name gr_passwd gr_gid gr_mem"}),
		[]func(*object.Thread, string) object.Value{text, text, number, list}}
)

func init() {
	object.RegisterModule("pwd", users.fill)
	object.RegisterModule("grp", groups.fill)
}

func text(_ *object.Thread, field string) object.Value { return oscall.FSDecode(field).Value() }

func number(_ *object.Thread, field string) object.Value {
	if n, err := strconv.Atoi(field); err == nil {
		return object.Int(n)
	}
	return object.Int(-1)
}

func list(t *object.Thread, field string) object.Value {
	names := object.NewList(t)
	for name := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == ',' }) {
		names.Append(t, text(t, name))
	}
	return names.Value()
}

func (d *database) fill(t *object.Thread, m *object.Module) error {
	m.Add(t, d.record,
		bind.F1(d.prefix+"nam(name)", d.byName),
		bind.F1(d.prefix+d.id+"(id)", d.byID),
		bind.F0(d.prefix+"all()", func(t *object.Thread) (object.Value, error) {
			records, err := d.find(t, func([]string) bool { return true })
			return object.NewList(t, records...).Value(), err
		}))
	return nil
}

func (d *database) find(t *object.Thread, wanted func(fields []string) bool) (records []object.Value, err error) {
	data, err := oscall.Get(t, func(h host.Host) ([]byte, error) { return host.ReadFile(h, d.file) })
	if _, raised := err.(*object.Exception); raised {
		return nil, err
	}
	// A file that cannot be read holds no records.
	for line := range strings.SplitSeq(string(data), "\n") {
		fields := strings.Split(line, ":")
		if len(fields) != len(d.columns) || line[0] == '#' || !wanted(fields) {
			continue
		}
		values := make([]object.Value, len(fields))
		for i, convert := range d.columns {
			values[i] = convert(t, fields[i])
		}
		records = append(records, d.record.Make(t, values...))
	}
	return records, nil
}

func (d *database) first(t *object.Thread, column int, key, missing string, shown object.Value) (object.Value, error) {
	records, err := d.find(t, func(fields []string) bool { return fields[column] == key })
	if err != nil {
		return object.Nil, err
	} else if len(records) == 0 {
		return object.Nil, object.Raisef(t, object.KeyError, "%s%s not found: %v", d.prefix, missing, shown)
	}
	return records[0], nil
}

func (d *database) byName(t *object.Thread, name *object.Str) (object.Value, error) {
	key, err := oscall.Encode(t, name.Value())
	if err != nil {
		return object.Nil, err
	}
	return d.first(t, 0, key, "nam(): name", name.Value())
}

func (d *database) byID(t *object.Thread, v object.Value) (object.Value, error) {
	id, err := object.Size(t, v, nil)
	if err != nil {
		return object.Nil, err
	} else if d == groups && id < -1 { // pwd takes such a number for one that is not found
		return object.Nil, object.OverflowError.Errorf("gid is less than minimum")
	} else if d == groups && id >= math.MaxUint32 {
		return object.Nil, object.OverflowError.Errorf("gid is greater than maximum")
	}
	return d.first(t, 2, strconv.Itoa(id), d.id+"(): "+d.id, v)
}
